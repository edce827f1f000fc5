/** An update to one match, and what can be done about it. */

import type { MessageInitShape } from "@bufbuild/protobuf";
import type { ActionSchema } from "./gen/pegboard/v1/action_pb.js";
import type { Match, Update } from "./gen/pegboard/v1/match_pb.js";
import type { Notice } from "./gen/pegboard/v1/play_service_pb.js";

/** Everything needed to show a match and act in it. An update with `match.result` is the last. */
export type MatchUpdate = Update & { match: Match };

/** Anything that a player sends, such as `{ case: "play", value: { card: "5H" } }`. */
export type Action = Exclude<
  NonNullable<MessageInitShape<typeof ActionSchema>["kind"]>,
  { case: undefined }
>;

export function updateIn({ kind }: Notice): MatchUpdate | undefined {
  return kind.case === "update" && kind.value.match ? (kind.value as MatchUpdate) : undefined;
}
