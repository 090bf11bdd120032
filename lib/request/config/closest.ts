import leven from "leven";

/** The known word that a slip most likely stands for, if any is near enough. */
export function closest(slip: string, known: readonly string[]): string | undefined {
  const [nearest] = known
    .filter((word) => Math.abs(word.length - slip.length) <= 3)
    .map((word) => ({ word, distance: leven(slip, word) }))
    .filter(({ word, distance }) => distance <= Math.ceil(word.length / 4))
    .sort((one, other) => one.distance - other.distance);
  return nearest?.word ?? known.find((word) => slip.length > 3 && (word.includes(slip) || slip.startsWith(word)));
}
