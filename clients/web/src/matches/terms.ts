import { Counting, Length, NextDealer, OnTimeout, type Match } from "@pegboard/client/v1";
import { words } from "./words";

const HOUR = 3600;

/** For example "to 121 · best of 3 · muggins · 0:30 a move". */
export function wordTerms({ options, rated, seeded }: Match): string {
  if (!options) return "";
  const { target, games, length, counting, skunkPoints, nextDealer, clock } = options;
  return [
    words.target(target),
    games > 1 && (length === Length.FIXED ? words.fixed(games) : words.bestOf(games)),
    games > 1 && nextDealer === NextDealer.ALTERNATE && words.alternating,
    counting === Counting.MANUAL && words.manual,
    counting === Counting.MUGGINS && words.muggins,
    skunkPoints && words.forASkunk(skunkPoints),
    clock && words.perMove(wordTime(clock.perMoveSeconds)),
    clock?.reserveSeconds && words.inReserve(wordTime(clock.reserveSeconds)),
    clock?.onTimeout === OnTimeout.MOVE && words.lenient,
    rated && words.rated,
    seeded && words.seeded,
  ]
    .filter(Boolean)
    .join(" · ");
}

export function wordTime(seconds: number): string {
  const whole = Math.max(Math.ceil(seconds), 0);
  if (whole >= 48 * HOUR) return `${Math.floor(whole / (24 * HOUR))} d`;
  if (whole >= 2 * HOUR) return `${Math.floor(whole / HOUR)} h`;
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}
