/** Starting a match. Whoever asked for a match is not asked again whether they are ready. */

import type { CallOptions, MatchUpdate } from "@pegboard/client";
import type { Update } from "@pegboard/client/v1";
import { signal } from "@preact/signals";
import { client, go, href, needName, needPlayer, remembered, screenSignal } from "../shell";
import { opponentIn } from "./followed";

export const chosenBot = remembered("bot", "steady");

const agreed = signal<string[]>([]);

export function enterMatch(matchId: string, options?: { replace: boolean }): void {
  agreed.value = [...agreed.value, matchId];
  go(href("match", matchId), options);
}

/**
 * Makes a call that seats the player, and opens the match. Leaving the screen cancels it, so that
 * a connection that returns much later does not start a game that nobody is waiting for.
 */
export async function startMatch(
  call: (options: CallOptions) => Promise<{ update?: Update }>,
  signIn = needName,
): Promise<void> {
  const options = { signal: screenSignal() };
  if (!(await signIn())) return;
  const { update } = await call(options);
  if (update?.match) enterMatch(update.match.id);
}

export function playBot(name: string): Promise<void> {
  const opponent = { case: "houseBot", value: name } as const;
  return startMatch((options) => client.matches.createMatch({ opponent }, options), needPlayer);
}

export function isReadyWithoutAsking(update: MatchUpdate): boolean {
  const { id, seeded, options } = update.match;
  // A clock must not start for a player who may have left while the other seat was empty.
  const mayBeAway = options?.clock !== undefined && (!opponentIn(update) || document.hidden);
  return agreed.value.includes(id) && !seeded && !mayBeAway;
}
