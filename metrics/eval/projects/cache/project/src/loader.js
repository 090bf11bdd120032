export function loader(cache, load) {
  const underWay = new Map();

  async function fill(key) {
    const value = await load(key);
    cache.set(key, value);
    underWay.delete(key);
    return value;
  }

  return async (key) => {
    const cached = cache.get(key);
    if (cached) return cached;
    if (!underWay.has(key)) underWay.set(key, fill(key));
    return underWay.get(key);
  };
}
