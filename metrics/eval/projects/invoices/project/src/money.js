export function parseAmount(text) {
  const match = /^(-?)(\d+)(?:\.(\d{1,2}))?$/.exec(text.trim());
  if (!match) throw new RangeError(`Not an amount: ${text}`);
  const [, sign, whole, fraction = "0"] = match;
  const cents = Number(whole) * 100 + Number(fraction);
  return sign ? -cents : cents;
}

export function percentOf(cents, percent) {
  const exact = (cents * percent) / 100;
  const below = Math.floor(exact);
  if (exact - below !== 0.5) return Math.round(exact);
  return below % 2 === 0 ? below : below + 1;
}

export function split(cents, ways) {
  if (!Number.isInteger(ways) || ways < 1) throw new RangeError(`Cannot split ${ways} ways`);
  const share = Math.floor(cents / ways);
  return Array.from({ length: ways }, () => share);
}
