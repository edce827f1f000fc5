/** The games won by each seat, over a match and the earlier matches that it is a rematch of. */

import type { Match } from "@pegboard/client/v1";
import { client, useLoad } from "../shell";

const finished = new Map<string, Match | undefined>();

/** Counts this match's games up to and including number `games`. */
export function useTally(match: Match, games = Infinity): number[] {
  const earlier = useLoad(() => chainFrom(match.rematchOf), [match.rematchOf]).value ?? [];
  const results = [...earlier.flatMap((each) => each.results), ...match.results.slice(0, games)];
  return [0, 1].map((seat) => results.filter(({ winner }) => winner === seat).length);
}

async function chainFrom(matchId: string): Promise<Match[]> {
  if (!matchId) return [];
  if (!finished.has(matchId)) {
    finished.set(matchId, (await client.matches.getMatch({ matchId })).update?.match);
  }
  const match = finished.get(matchId);
  return match ? [...(await chainFrom(match.rematchOf)), match] : [];
}
