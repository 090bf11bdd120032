import { pageOf } from "../shared/paging.js";

export function countVisits(visits) {
  const counts = new Map();
  for (const code of visits) counts.set(code, (counts.get(code) ?? 0) + 1);
  return counts;
}

export function topLinks(visits, page = 1) {
  const ranked = [...countVisits(visits)].sort(([, one], [, other]) => other - one);
  return pageOf(ranked, page).map(([code]) => code);
}
