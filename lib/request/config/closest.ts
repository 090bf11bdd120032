/** The known word that a slip most likely stands for, if any is near enough. */
export function closest(slip: string, known: readonly string[]): string | undefined {
  const [nearest] = known
    .filter((word) => Math.abs(word.length - slip.length) <= 3)
    .map((word) => ({ word, distance: editDistance(slip, word) }))
    .filter(({ word, distance }) => distance <= Math.ceil(word.length / 4))
    .sort((one, other) => one.distance - other.distance);
  return nearest?.word ?? known.find((word) => slip.length > 3 && (word.includes(slip) || slip.startsWith(word)));
}

function editDistance(from: string, to: string): number {
  let above = Array.from({ length: to.length + 1 }, (_, column) => column);
  for (const [line, letter] of [...from].entries()) {
    let left = line + 1;
    const row = [left];
    for (const [column, other] of [...to].entries()) {
      const replacing = (above[column] ?? 0) + (letter === other ? 0 : 1);
      left = Math.min(replacing, left + 1, (above[column + 1] ?? 0) + 1);
      row.push(left);
    }
    above = row;
  }
  return above.at(-1) ?? 0;
}
