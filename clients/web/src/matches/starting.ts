/** Sitting down. Whoever asked for a match is not asked again whether they are ready. */

import type { MatchUpdate } from "@pegboard/client";
import type { Update } from "@pegboard/client/v1";
import { signal } from "@preact/signals";
import { client, go, href, needPlayer, remembered } from "../shell";
import { opponentIn } from "./followed";

export const chosenBot = remembered("bot", "steady");

const agreed = signal<string[]>([]);

export function enterMatch(matchId: string, options?: { replace: boolean }): void {
  agreed.value = [...agreed.value, matchId];
  go(href("match", matchId), options);
}

/** For the answer to any call that seats the player. */
export function enterMatchOf({ update }: { update?: Update }): void {
  if (update?.match) enterMatch(update.match.id);
}

export async function playBot(name: string): Promise<void> {
  if (!(await needPlayer())) return;
  enterMatchOf(await client.matches.createMatch({ opponent: { case: "houseBot", value: name } }));
}

export function isReadyWithoutAsking(update: MatchUpdate): boolean {
  const { id, seeded, options } = update.match;
  // A clock must not start on somebody who wandered off while the other seat was empty.
  const mayBeAway = options?.clock !== undefined && (!opponentIn(update) || document.hidden);
  return agreed.value.includes(id) && !seeded && !mayBeAway;
}
