import type { MatchUpdate } from "@pegboard/client";
import type { Event, Match } from "@pegboard/client/v1";
import { nameOf } from "../ui/name";
import type { BySeat } from "../table/scene";

/** A match as it stands, with every event since its start. */
export interface Followed {
  update: MatchUpdate;
  events: Event[];
  /** When the update arrived. Its clocks count down from then. */
  // By `performance.now`, which setting the device's clock does not change.
  receivedAt: number;
}

/** Adds an update. Returns undefined if it does not follow the last, as after a failover. */
export function extended(known: Followed | undefined, update: MatchUpdate): Followed | undefined {
  const before = update.lastEvent - update.events.length;
  const receivedAt = performance.now();
  if (before === 0) return { update, events: update.events, receivedAt };
  const isSame = JSON.stringify(update.view) === JSON.stringify(known?.update.view);
  if (known?.events.length !== before || (update.events.length === 0 && !isSame)) return undefined;
  return { update, events: [...known.events, ...update.events], receivedAt };
}

export function namesIn({ seats }: Match): BySeat<string> {
  return [nameOf(seats[0]?.player), nameOf(seats[1]?.player)];
}

export function opponentIn({ match, seat = 0 }: MatchUpdate) {
  return match.seats[1 - seat]?.player;
}
