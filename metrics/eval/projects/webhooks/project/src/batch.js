import { deliver } from "./deliver.js";

export async function deliverAll(events, options) {
  return Promise.all(events.map((event) => deliver(event, options)));
}
