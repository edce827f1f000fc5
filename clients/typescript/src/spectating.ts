/** Following one match without a seat. */

import type { Connection } from "./connection.js";
import { fromMessage } from "./errors.js";
import { DealChecker, type FairnessOptions } from "./fairness.js";
import { follow, type StreamOptions } from "./following.js";
import { PlayService } from "./gen/pegboard/v1/play_service_pb.js";
import { updateIn, type MatchUpdate } from "./update.js";

export interface SpectateOptions extends StreamOptions, FairnessOptions {
  /** Whether the first update should have every event since the start. */
  fromStart?: boolean | undefined;
}

export async function* spectate(
  connection: Connection,
  matchId: string,
  options: SpectateOptions,
): AsyncGenerator<MatchUpdate, void> {
  const checker = new DealChecker(matchId, options);
  let resumePoint = options.fromStart ? "" : undefined;
  const request = () => ({ matchId, resumePoint });
  for await (const batch of follow(connection, PlayService.method.spectate, request, options)) {
    for (const notice of batch.notices) {
      const outcome = notice.kind.case === "answer" ? notice.kind.value.outcome : undefined;
      if (outcome?.case === "refused") throw fromMessage(outcome.value);
      const update = updateIn(notice);
      if (!update) continue;
      resumePoint = update.resumePoint;
      yield update;
      checker.see(update, update.match);
      if (update.match.result) return;
    }
  }
}
