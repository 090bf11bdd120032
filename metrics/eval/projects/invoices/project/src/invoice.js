import { parseAmount, percentOf } from "./money.js";

export function subtotal(lines) {
  return lines.reduce((sum, { price, quantity = 1 }) => sum + parseAmount(price) * quantity, 0);
}

export function total({ lines, discountPercent = 0, taxPercent = 0 }) {
  const gross = subtotal(lines);
  const net = gross - percentOf(gross, discountPercent);
  return net + percentOf(gross, taxPercent);
}
