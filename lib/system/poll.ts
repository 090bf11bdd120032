import pWaitFor from "p-wait-for";

/** Looks until it sees something truthy or the time is up, and gives what it saw last. It always looks once. */
export function poll<Seen>(look: () => Seen | Promise<Seen>, interval: number, patienceMs = Infinity): Promise<Seen> {
  // The library's own timeout adds a listener at each look, of which Node 20 warns on stderr.
  const deadline = performance.now() + patienceMs;
  const isOver = (seen: Seen) => (Boolean(seen) || performance.now() >= deadline) && pWaitFor.resolveWith(seen);
  return pWaitFor(async () => isOver(await look()), { interval });
}
