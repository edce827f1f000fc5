import { ServerError } from "@pegboard/client";
import { catalogue } from "../language";
import { en } from "./en";
import { hr } from "./hr";

export const words = catalogue(en, hr);

/** In the chosen language, if the reason's facts say it all. Otherwise the server's sentence. */
export function wordFailure(error: unknown): string {
  const refusal = error instanceof ServerError && words.refusals[error.reason]?.(error.facts);
  return refusal || (error instanceof Error ? error.message : String(error));
}
