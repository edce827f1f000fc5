import { TournamentService, TournamentStage, type Tournament } from "@pegboard/client/v1";
import { client, remembered } from "../shell";

const RECENT = 3;

/** The player's current tournament, stored so that the home screen can show it at once. */
export const entered = remembered<{ id: string; name: string; playerId: string } | null>(
  "entered",
  null,
);

/** The ladder that the player last had open. It is stored because few players are in any. */
export const lastLadder = remembered<{ id: string; name: string; playerId: string } | null>(
  "ladder",
  null,
);

/** The player's latest tournaments, the newest first. */
export async function recentTournaments(options?: { signal: AbortSignal }): Promise<Tournament[]> {
  const request = { mine: true, pageSize: RECENT };
  return (await client.service(TournamentService).listTournaments(request, options)).tournaments;
}

export function isUnfinished(tournament: Tournament): boolean {
  return tournament.stage !== TournamentStage.FINISHED;
}
