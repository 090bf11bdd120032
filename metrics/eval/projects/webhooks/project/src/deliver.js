import { setTimeout } from "node:timers/promises";

const FIRST_WAIT_MS = 100;
const LONGEST_WAIT_MS = 5000;

function isWorthRetrying(status) {
  return status === null || status >= 500;
}

async function statusOf(post, event) {
  try {
    return (await post(event)).status;
  } catch {
    return null;
  }
}

export async function deliver(event, { post, attempts = 5, sleep = setTimeout }) {
  for (let calls = 1; ; calls++) {
    const status = await statusOf(post, event);
    if (status >= 200 && status < 300) return { delivered: true, calls };
    if (!isWorthRetrying(status) || calls > attempts) return { delivered: false, calls };
    await sleep(Math.min(FIRST_WAIT_MS * 2 ** (calls - 1), LONGEST_WAIT_MS));
  }
}
