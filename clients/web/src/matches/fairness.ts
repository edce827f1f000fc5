/** The results of checking each game against the shuffle that the server committed to. */

import type { UnfairDeal } from "@pegboard/client";
import { signal } from "@preact/signals";
import { storage } from "../shell/storage";

/** By match id, the numbers of the games that passed. */
export const fairGames = signal<Record<string, number[] | undefined>>({});
/** By match id, what was wrong. */
export const unfairMatches = signal<Record<string, string>>({});

export const checking = {
  pledges: storage,
  onFairDeal: (matchId: string, gameNumber: number) => {
    const games = new Set(fairGames.value[matchId]).add(gameNumber);
    fairGames.value = { ...fairGames.value, [matchId]: [...games] };
  },
};

export function noteUnfair({ matchId, message }: UnfairDeal): void {
  unfairMatches.value = { [matchId]: message, ...unfairMatches.value };
}
