/** Calls wait out any outage, so one that the person has cancelled must be stopped. */

import type { CallOptions } from "@pegboard/client";
import { go, route } from "./router";
import { waitForServer } from "./server";

/** The signal of each open dialog, innermost last. It aborts when the person leaves the dialog. */
export const dialogSignals: AbortSignal[] = [];

/**
 * The options for a call that changes something. By default, leaving the open dialog cancels it.
 *
 *     await accounts.deleteAccount({ name }, await cancellable());
 *
 * A request that has been sent cannot be taken back, so this first waits for the server to answer.
 */
export async function cancellable(signal = dialogSignals.at(-1)): Promise<CallOptions> {
  if (signal) await waitForServer(signal);
  return { signal };
}

let screen = new AbortController();
route.subscribe(() => {
  screen.abort();
  screen = new AbortController();
});

/** A signal that aborts when the person leaves the present screen. */
export function screenSignal(): AbortSignal {
  return screen.signal;
}

/** Returns a `go` to use after a call. It does nothing if the person has changed screen since. */
export function goLater(): typeof go {
  const left = screenSignal();
  return (to, options) => {
    if (!left.aborted) go(to, options);
  };
}

export function isCancellation(error: unknown): boolean {
  return error instanceof DOMException && error.name === "AbortError";
}
