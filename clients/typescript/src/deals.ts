/** Checking that a finished game was dealt from the shuffle that was committed to. */

import { bytesToHex } from "@noble/hashes/utils.js";
import { UnfairDeal } from "./errors.js";
import type { Dealt, Event } from "./gen/pegboard/v1/event_pb.js";
import { commitmentTo, cutForDeal, dealOut, deck, type Cut } from "./shuffle.js";

const MOST_GAMES = 100;

type Shuffle = (label: string) => string[];
type Kind = Event["kind"];
type Game = { firstDealer: number; fromStart: boolean; seat: number | undefined };

/**
 * Throw `UnfairDeal` unless every card in `events` came from the committed shuffle.
 *
 * `events` are one game's as that seat saw them, or a spectator. They end with its `gameEnded`, and
 * may lack a beginning: cards seen before the first `dealt` belong to no deal and are passed over.
 */
export function checkDeals(
  events: readonly Event[],
  commitment: Uint8Array,
  randomness: readonly Uint8Array[],
  seat?: number,
): void {
  const kinds = events.map((event) => event.kind);
  const last = kinds.at(-1);
  if (last?.case !== "gameEnded") throw new RangeError("Check a game only once it has ended.");
  const { gameNumber, secret, result } = last.value;
  const started = kinds.flatMap((kind) => (kind.case === "gameStarted" ? [kind.value] : []));
  const other = started.find((game, place) => place > 0 || game.gameNumber !== gameNumber);
  if (other) {
    throw new UnfairDeal(`Game ${other.gameNumber} ended with the secret of game ${gameNumber}.`);
  }
  const isInAMatch = gameNumber >= 1 && gameNumber <= MOST_GAMES;
  if (!isInAMatch || bytesToHex(commitmentTo(secret, gameNumber)) !== bytesToHex(commitment)) {
    throw new UnfairDeal(`The secret of game ${gameNumber} is not the one committed to.`);
  }

  try {
    const shuffle = (label: string) => deck(secret, randomness, label);
    checkGame(kinds, shuffle, {
      firstDealer: result?.firstDealer ?? 0,
      fromStart: started.length > 0,
      seat,
    });
  } catch (fault) {
    if (fault instanceof UnfairDeal) fault.message = `In game ${gameNumber}, ${fault.message}.`;
    throw fault;
  }
}

function checkGame(kinds: Kind[], shuffle: Shuffle, { firstDealer, fromStart, seat }: Game) {
  const cuts = kinds.flatMap((kind) => (kind.case === "cutForDeal" ? [kind.value] : []));
  if (cuts.length > 0) checkCuts(cuts, shuffle, firstDealer, fromStart);

  // A server that could skip a deal, or choose its dealer, could choose among the hands.
  let due = fromStart || cuts.length > 0 ? 1 : undefined;
  let deal: DealCheck | undefined;
  for (const kind of kinds) {
    if (kind.case === "dealt") {
      const { dealNumber, dealer } = kind.value;
      if (due && due !== dealNumber) {
        throw new UnfairDeal(`deal ${dealNumber} came in place of deal ${due}`);
      }
      if (dealer !== (dealNumber % 2 ? firstDealer : 1 - firstDealer)) {
        throw new UnfairDeal(`deal ${dealNumber} was dealt out of turn`);
      }
      deal = new DealCheck(kind.value, shuffle);
      if (seat !== undefined) deal.seeDealt(kind.value.hand, seat);
      due = dealNumber + 1;
    } else if (deal) {
      deal.see(kind);
    } else if (due && ["starterTurned", "cardPlayed", "handShown"].includes(kind.case ?? "")) {
      throw new UnfairDeal("cards were shown before any were dealt");
    }
  }
}

function checkCuts(seen: Cut[], shuffle: Shuffle, firstDealer: number, fromStart: boolean) {
  const cuts = cutForDeal(shuffle);
  const due = fromStart ? cuts : cuts.slice(-seen.length);
  const cardsOf = (some: Cut[]) => some.flatMap((cut) => cut.cards);
  if (cardsOf(seen).join() !== cardsOf(due).join()) {
    throw differs("the cut for deal", cardsOf(seen), cardsOf(due));
  }
  const isMisread = seen.some((cut, place) => cut.dealer !== due[place]?.dealer);
  if (isMisread || cuts.at(-1)?.dealer !== firstDealer) {
    throw new UnfairDeal("the deal did not go to the lower card of the cut");
  }
}

/** One deal's true cards, and where each has been seen so far. */
class DealCheck {
  private readonly name: string;
  private readonly hands: string[][];
  private readonly starter: string;
  private readonly kept = new Set<string>();
  private readonly laidAway = new Set<string>();

  constructor(dealt: Dealt, shuffle: Shuffle) {
    this.name = `deal ${dealt.dealNumber}`;
    const { hands, starter } = dealOut(shuffle(`deal${dealt.dealNumber}`), dealt.dealer);
    [this.hands, this.starter] = [hands, starter];
  }

  see(kind: Kind): void {
    switch (kind.case) {
      case "starterTurned":
        this.seeStarter(kind.value.card);
        break;
      case "discarded":
        this.seeCards(kind.value.cards, this.handOf(kind.value.seat), this.laidAway);
        break;
      case "cardPlayed":
        this.seeCards([kind.value.card], this.handOf(kind.value.seat), this.kept);
        break;
      case "handShown":
      case "handCounted": {
        const { cards, seat, isCrib } = kind.value;
        if (kind.case === "handCounted") this.seeStarter(kind.value.starter);
        if (isCrib) this.seeCards(cards, this.hands.flat(), this.laidAway);
        else this.seeCards(cards, this.handOf(seat), this.kept);
      }
    }
  }

  seeDealt(hand: string[], seat: number): void {
    const due = this.handOf(seat);
    if ([...hand].sort().join() !== [...due].sort().join()) {
      throw differs(`a hand of ${this.name}`, hand, due);
    }
  }

  private handOf(seat: number): string[] {
    return this.hands[seat] ?? [];
  }

  private seeStarter(card: string): void {
    if (card !== this.starter) throw differs(`the starter of ${this.name}`, [card], [this.starter]);
  }

  private seeCards(cards: string[], among: string[], place: Set<string>): void {
    if (among.filter((card) => cards.includes(card)).length !== cards.length) {
      throw differs(`a hand of ${this.name}`, cards, among);
    }
    for (const card of cards) place.add(card);
    const both = cards.find((card) => this.kept.has(card) && this.laidAway.has(card));
    if (both) throw new UnfairDeal(`${both} was both in a hand and in the crib of ${this.name}`);
    if (this.hands.some((hand) => hand.filter((card) => this.kept.has(card)).length > 4)) {
      throw new UnfairDeal(`a player kept more than four cards in ${this.name}`);
    }
  }
}

function differs(what: string, seen: string[], due: string[]): UnfairDeal {
  return new UnfairDeal(`${what} had ${seen.join(" ")}, but the shuffle gives ${due.join(" ")}`);
}
