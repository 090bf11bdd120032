import { messageOf } from "../../errors.ts";

/** One line of the report. `absent` is something optional that is not there, and is no failure. */
export interface Check {
  name: string;
  status: "ok" | "failed" | "absent";
  /** For a failure, the cause and then the remedy. */
  detail: string;
}

export const ok = (name: string, detail: string): Check => ({ name, status: "ok", detail });
export const failed = (name: string, detail: string): Check => ({ name, status: "failed", detail });
export const absent = (name: string, detail: string): Check => ({ name, status: "absent", detail });

/** A check that throws has failed, and stops no other. */
export async function attempt(name: string, look: () => Check[] | Promise<Check[]>): Promise<Check[]> {
  try {
    return await look();
  } catch (error) {
    return [failed(name, messageOf(error))];
  }
}
