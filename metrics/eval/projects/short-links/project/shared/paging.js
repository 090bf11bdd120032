export const PAGE_SIZE = 3;

export function pageOf(items, page) {
  return items.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE);
}
