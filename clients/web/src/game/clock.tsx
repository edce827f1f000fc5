import { useEffect, useState } from "preact/hooks";
import type { Followed } from "../matches/followed";
import { wordTime } from "../matches/terms";
import { isOffline, worksOnlyHere } from "../shell/server";
import { words } from "./words";

/** A clock this long only prevents stalling, so it is hidden until it runs low. */
const LONG_SECONDS = 300;
const LOW_SHARE = 0.2;
const URGENT_SECONDS = 10;

export function Clock({
  followed: { update, receivedAt },
  seat,
}: {
  followed: Followed;
  seat: number;
}) {
  const clock = update.clocks[seat];
  const isRunning = clock?.secondsLeft !== undefined;
  const [, tick] = useState(0);
  useEffect(() => {
    if (!isRunning) return;
    const timer = setInterval(() => tick(performance.now()), 500);
    return () => clearInterval(timer);
  }, [isRunning]);

  const perMove = update.match.options?.clock?.perMoveSeconds;
  if (!clock || !perMove || update.match.result) return null;
  const seconds =
    clock.secondsLeft === undefined
      ? perMove + clock.reserveSeconds
      : clock.secondsLeft - (performance.now() - receivedAt) / 1000;
  if (perMove >= LONG_SECONDS && seconds > LOW_SHARE * perMove) return null;
  // Nobody loses on time while the server is away, and it may be away if a deadline passes without
  // a word from it. If this device has no network, the server is probably still counting.
  const hasNetwork = navigator.onLine || worksOnlyHere(location.href);
  if (isRunning && hasNetwork && (isOffline.value || seconds <= 0)) {
    return (
      <span class="clock" role="timer" aria-label={words.timeUnknown}>
        –:––
      </span>
    );
  }
  const isUrgent = isRunning && seconds <= URGENT_SECONDS;
  return (
    <>
      <span class={`clock ${isUrgent ? "urgent" : isRunning ? "running" : ""}`} role="timer">
        {wordTime(seconds)}
      </span>
      {isUrgent && seat === update.seat && (
        <span class="visually-hidden" role="alert">
          {words.hurry}
        </span>
      )}
    </>
  );
}
