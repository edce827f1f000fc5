/** Checking each game against what the server promised before it, and the cards that we saw. */

import { equals } from "@bufbuild/protobuf";
import { bytesToHex } from "@noble/hashes/utils.js";
import { checkDeals } from "./deals.js";
import { UnfairDeal } from "./errors.js";
import type { Event } from "./gen/pegboard/v1/event_pb.js";
import { ViewSchema, type View } from "./gen/pegboard/v1/game_pb.js";
import type { Match, Update } from "./gen/pegboard/v1/match_pb.js";
import { PlayerKind } from "./gen/pegboard/v1/player_pb.js";

/** Storage, such as `localStorage`, for the commitment and randomness of each unfinished match. */
export interface Pledges {
  getItem(key: string): string | null | undefined;
  setItem(key: string, value: string): void;
  removeItem(key: string): void;
}

export interface FairnessOptions {
  /** Pass lasting storage to check a match's deals across reloads or runs. */
  pledges?: Pledges | undefined;
  /** Called for each game whose cards all came from the committed shuffle. */
  onFairDeal?: ((matchId: string, gameNumber: number) => void) | undefined;
}

/** Checks the deals of one match. Its methods throw `UnfairDeal`. */
export class DealChecker {
  private readonly key: string;
  private readonly pledged: Map<string, string>;
  private events: Event[] = [];
  private lastEvent = 0;
  private lastView: View | undefined;

  constructor(
    private readonly matchId: string,
    private readonly options: FairnessOptions,
  ) {
    this.key = `pegboard.pledges.${matchId}`;
    this.pledged = readPledges(options.pledges?.getItem(this.key));
  }

  pledgeCommitment(match: Match): void {
    this.pledge("its commitment", bytesToHex(match.commitment));
    this.pledge("whether the deals are seeded", String(match.seeded));
  }

  pledgeRandomness(seat: number, randomness: Uint8Array): void {
    this.pledge(`seat ${seat}'s randomness`, bytesToHex(randomness));
  }

  see(update: Update, match: Match): void {
    // If events were missed, the next ones may belong to another deal.
    if (update.lastEvent - update.events.length !== this.lastEvent) this.events = [];
    // After a failover, different moves may have produced the same number of events.
    if (update.lastEvent === this.lastEvent && update.view && this.lastView) {
      if (!equals(ViewSchema, update.view, this.lastView)) this.events = [];
    }
    [this.lastEvent, this.lastView] = [update.lastEvent, update.view];
    const games = new Map<Event[], number>();
    for (const event of update.events) {
      this.events.push(event);
      if (event.kind.case === "gameEnded") {
        games.set(this.events.splice(0), event.kind.value.gameNumber);
      }
    }

    try {
      this.checkPledges(match);
      const randomness = match.seats.map((seat) => seat.randomness);
      for (const [events, gameNumber] of games) {
        checkDeals(events, match.commitment, randomness, update.seat);
        this.options.onFairDeal?.(this.matchId, gameNumber);
      }
    } catch (fault) {
      throw fault instanceof UnfairDeal ? new UnfairDeal(fault.message, this.matchId) : fault;
    } finally {
      if (match.result) this.options.pledges?.removeItem(this.key);
    }
  }

  private checkPledges(match: Match): void {
    this.pledgeCommitment(match);
    for (const [seat, { player, ready, randomness }] of match.seats.entries()) {
      if (player?.kind === PlayerKind.HOUSE_BOT && randomness.length > 0) {
        // The server could have chosen that randomness after seeing ours, and so picked the cards.
        throw this.fault("a house bot added randomness");
      }
      if (ready) this.pledgeRandomness(seat, randomness);
    }
  }

  private pledge(name: string, value: string): void {
    if (!this.pledged.has(name)) {
      this.pledged.set(name, value);
      this.options.pledges?.setItem(this.key, JSON.stringify([...this.pledged]));
    } else if (this.pledged.get(name) !== value) {
      throw this.fault(`the server changed ${name}`);
    }
  }

  private fault(what: string): UnfairDeal {
    return new UnfairDeal(`In match ${this.matchId}, ${what}.`, this.matchId);
  }
}

function readPledges(saved: string | null | undefined): Map<string, string> {
  try {
    return new Map(JSON.parse(saved ?? "[]") as [string, string][]);
  } catch {
    return new Map(); // Corrupt storage is no reason to stop playing.
  }
}
