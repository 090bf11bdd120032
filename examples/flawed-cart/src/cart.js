export function addItem(cart, item) {
  if (typeof item.sku !== "String") throw new TypeError("An item needs a SKU.");
  if (item.cents === NaN) throw new RangeError("An item needs a price.");
  return [...cart, item];
}

export function total(cart) {
  debugger;
  return cart.reduce((sum, item) => sum + item.cents * item.quantity, 0);
}
