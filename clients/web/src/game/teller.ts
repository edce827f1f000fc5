/** Tells a match one beat at a time, at the reader's pace, however its events arrive. */

import { Ending, type Event } from "@pegboard/client/v1";
import { signal } from "@preact/signals";
import type { Followed } from "../matches/followed";
import { remembered } from "../shell";
import { beatsOf, type Beat } from "../table/beats";

/** What each pause is multiplied by. */
export const pace = remembered("pace", 1);

/** So that a reload does not skip a show that was still being read. */
const bookmark = remembered("bookmark", { matchId: "", told: 0 });

/** Whoever is further behind than a whole show, and a few moves, is brought up to date. */
const MOST_BEHIND = 50;
/** How long a count stays for somebody who is not asked to move on. */
const GLANCE_MS = 3500;
/** How much of a move's own time the telling may take. It never touches the reserve. */
const SHARE_OF_CLOCK = 0.2;
/** With less than this to spend, it does not wait for the reader. */
const HURRY_MS = 30_000;

export class Teller {
  readonly state = signal<{ beats: Beat[]; told: number }>({ beats: [], told: 0 });
  private heard: Event[] = [];
  private followed: Followed | undefined;
  private shownAt = 0;
  private budget: { key: string; ms: number; until: number } | undefined;
  private timer: number | undefined;

  hear(followed: Followed): void {
    const { events, update } = followed;
    const isFirst = !this.followed;
    let { beats, told } = this.state.peek();
    // A new stream brings everything again, and after a failover it may differ.
    const kept = events[this.heard.length - 1] === this.heard.at(-1) ? this.heard.length : 0;
    beats = kept ? [...beats] : [];
    for (const event of events.slice(kept))
      beats.push(...beatsOf(beats.at(-1), event, update.seat));
    [this.heard, this.followed] = [events, followed];

    const mark = bookmark.peek();
    if (isFirst && mark.matchId === update.match.id) told = mark.told;
    else if (isFirst && beats.some(({ scene }) => scene.phase === "play")) told = beats.length;
    if (isFirst) this.shownAt = Date.now();
    told = Math.max(told, beats.findLastIndex((beat) => cannotWait(beat, update.seat)) + 1);
    if (told > beats.length || beats.length - told > MOST_BEHIND) told = beats.length;
    this.setBudget(followed);
    this.show(told, beats);
  }

  /** Finishes the count that is being called, or else moves on from it. */
  next = (): void => {
    const { beats, told } = this.state.peek();
    const stop = beats.findIndex((beat, place) => place >= told && beat.waits);
    this.show(stop < 0 ? beats.length : Math.max(stop, told + 1));
  };

  stop(): void {
    clearTimeout(this.timer);
  }

  private setBudget({ update: { prompt, clocks, seat = 0 }, heardAt }: Followed): void {
    if (prompt?.secondsLeft === undefined) this.budget = undefined;
    else if (this.budget?.key !== prompt.id) {
      const ms = 1000 * SHARE_OF_CLOCK * (prompt.secondsLeft - (clocks[seat]?.reserveSeconds ?? 0));
      this.budget = { key: prompt.id, ms, until: heardAt + ms };
    }
  }

  private show(told: number, beats = this.state.peek().beats): void {
    this.stop();
    if (told !== this.state.peek().told) this.shownAt = Date.now();
    for (; told < beats.length; told++) {
      const ms = this.msUntilNext(beats, told);
      if (ms > 0) {
        // Never longer than a minute, as a timer cannot count a clock of many days.
        this.timer = window.setTimeout(() => this.show(told), Math.min(ms, 60_000));
        break;
      }
      this.shownAt = Date.now();
    }
    this.state.value = { beats, told };
    const update = this.followed?.update;
    if (update?.seat !== undefined) bookmark.value = { matchId: update.match.id, told };
  }

  private msUntilNext(beats: Beat[], told: number): number {
    const pause = (place: number) =>
      beats[place]?.waits ? GLANCE_MS : (beats[place - 1]?.ms ?? 0) * pace.peek();
    const { ms = Infinity, until = Infinity } = this.budget ?? {};
    const spare = until - this.shownAt;
    let wanted = pause(told);
    if (ms < HURRY_MS) {
      const all = beats.slice(told).reduce((sum, _, ahead) => sum + pause(told + ahead), 1);
      wanted *= Math.min(1, spare / all);
    } else if (beats[told]?.waits && this.followed?.update.seat !== undefined) {
      wanted = Infinity;
    }
    return this.shownAt + Math.min(wanted, spare) - Date.now();
  }
}

/** The player's own move, perhaps made elsewhere, or a game cut short. */
function cannotWait({ event: { kind } }: Beat, seat: number | undefined): boolean {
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
