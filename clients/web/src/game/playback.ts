/** Shows a match one step at a time, at the player's pace, however fast its events arrive. */

import { Ending, type Event } from "@pegboard/client/v1";
import { signal } from "@preact/signals";
import type { Followed } from "../matches/followed";
import { remembered } from "../shell";
import { stepsOf, type Step } from "../table/steps";

/** What each pause is multiplied by. */
export const pace = remembered("pace", 1);

/** How many steps have been shown, so that a reload does not skip a show that is being read. */
const savedPosition = remembered("bookmark", { matchId: "", told: 0 });

/** A viewer who is more steps behind than this (a show and a few moves) jumps to the present. */
const MOST_BEHIND = 50;
/** How long a count is shown when the page does not wait for the viewer to move on. */
const COUNT_SHOWN_MS = 3500;
/** The share of a move's time that playback may use. It never uses the reserve. */
const SHARE_OF_CLOCK = 0.2;
/** If playback has less time than this, it does not wait for the player to move on. */
const HURRY_MS = 30_000;

export class Playback {
  readonly state = signal<{ steps: Step[]; shown: number }>({ steps: [], shown: 0 });
  private received: Event[] = [];
  private followed: Followed | undefined;
  private shownAt = -Infinity;
  private budget: { key: string; ms: number; until: number } | undefined;
  private timer: number | undefined;

  receive(followed: Followed): void {
    const { events, update } = followed;
    const isFirst = !this.followed;
    let { steps, shown } = this.state.peek();
    // A new stream sends every event again, and after a failover they may differ.
    const kept =
      events[this.received.length - 1] === this.received.at(-1) ? this.received.length : 0;
    steps = kept ? [...steps] : [];
    for (const event of events.slice(kept))
      steps.push(...stepsOf(steps.at(-1), event, update.seat));
    [this.received, this.followed] = [events, followed];

    const saved = savedPosition.peek();
    if (isFirst && saved.matchId === update.match.id) shown = saved.told;
    else if (isFirst && steps.some(({ scene }) => scene.phase === "play")) shown = steps.length;
    if (isFirst) this.shownAt = performance.now();
    shown = Math.max(shown, steps.findLastIndex((step) => cannotWait(step, update.seat)) + 1);
    if (shown > steps.length || steps.length - shown > MOST_BEHIND) shown = steps.length;
    this.setBudget(followed);
    this.show(shown, steps);
  }

  /** Finishes the count that is being called, or else moves on from it. */
  next = (): void => {
    const { steps, shown } = this.state.peek();
    const stop = steps.findIndex((step, place) => place >= shown && step.waits);
    this.show(stop < 0 ? steps.length : Math.max(stop, shown + 1));
  };

  stop(): void {
    clearTimeout(this.timer);
  }

  private setBudget({ update: { prompt, clocks, seat = 0 }, receivedAt }: Followed): void {
    if (prompt?.secondsLeft === undefined) this.budget = undefined;
    else if (this.budget?.key !== prompt.id) {
      const ms = 1000 * SHARE_OF_CLOCK * (prompt.secondsLeft - (clocks[seat]?.reserveSeconds ?? 0));
      this.budget = { key: prompt.id, ms, until: receivedAt + ms };
    }
  }

  private show(shown: number, steps = this.state.peek().steps): void {
    this.stop();
    if (shown !== this.state.peek().shown) this.shownAt = performance.now();
    for (; shown < steps.length; shown++) {
      const ms = this.msUntilNext(steps, shown);
      if (ms > 0) {
        // Wait at most a minute at a time, because a delay of many days overflows a timer.
        this.timer = window.setTimeout(() => this.show(shown), Math.min(ms, 60_000));
        break;
      }
      this.shownAt = performance.now();
    }
    this.state.value = { steps, shown };
    const update = this.followed?.update;
    if (update?.seat !== undefined) savedPosition.value = { matchId: update.match.id, told: shown };
  }

  private msUntilNext(steps: Step[], shown: number): number {
    const pause = (place: number) =>
      steps[place]?.waits ? COUNT_SHOWN_MS : (steps[place - 1]?.ms ?? 0) * pace.peek();
    const { ms = Infinity, until = Infinity } = this.budget ?? {};
    const spare = until - this.shownAt;
    let wanted = pause(shown);
    if (ms < HURRY_MS) {
      const all = steps.slice(shown).reduce((sum, _, ahead) => sum + pause(shown + ahead), 1);
      wanted *= Math.min(1, spare / all);
    } else if (steps[shown]?.waits && this.followed?.update.seat !== undefined) {
      wanted = Infinity;
    }
    return this.shownAt + Math.min(wanted, spare) - performance.now();
  }
}

/** Whether a step must be shown at once: the player's own move, or a game that ended early. */
function cannotWait({ event: { kind } }: Step, seat: number | undefined): boolean {
  switch (kind.case) {
    case "discarded":
    case "cardPlayed":
    case "claimed":
    case "mugginsCalled":
      return kind.value.seat === seat;
    case "gameEnded":
    case "matchEnded":
      return kind.value.result?.ending !== Ending.PEGGED_OUT;
    default:
      return false;
  }
}
