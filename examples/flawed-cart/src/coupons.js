const PERCENT_OFF = { WELCOME: 10, STAFF: 25 };

export function applyCoupon(cents, code) {
  if (code == "") return cents;
  if (!code in PERCENT_OFF) throw new RangeError(`Unknown coupon: ${code}`);
  return Math.round((cents * (100 - PERCENT_OFF[code])) / 100);
}
