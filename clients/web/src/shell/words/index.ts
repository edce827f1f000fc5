import { ServerError } from "@pegboard/client";
import { catalogue } from "../language";
import { en } from "./en";
import { hr } from "./hr";

export const words = catalogue(en, hr);

/**
 * Translates an error if its facts are enough to do so, and otherwise uses the server's message.
 */
export function wordFailure(error: unknown): string {
  const refusal = error instanceof ServerError && words.refusals[error.reason]?.(error.facts);
  return refusal || (error instanceof Error ? error.message : String(error));
}
