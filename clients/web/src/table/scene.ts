/**
 * What is on the table after each event. An update's view gives only the state after its last
 * event, but the page shows each event in turn.
 */

import type { Event, GameResult, HandCounted, MatchResult } from "@pegboard/client/v1";
import { FACE_DOWN } from "../cards/deck";

export type BySeat<T> = readonly [T, T];

export interface Track {
  front: number;
  back: number;
  /** How many times the player has pegged, which decides which of the two pegs is in front. */
  moves: number;
}

export interface Shown {
  seat: number;
  cards: string[];
  isCrib: boolean;
  claim?: number;
  counted?: HandCounted;
}

export interface Scene {
  phase: "cut" | "discard" | "play" | "show";
  gameNumber: number;
  dealNumber: number;
  dealer?: number;
  tracks: BySeat<Track>;
  cuts: string[];
  hands: BySeat<string[]>;
  cribSize: number;
  starter: string;
  pile: { seat: number; card: string }[];
  count: number;
  shown?: Shown;
  result?: GameResult;
  matchResult?: MatchResult;
}

const AT_THE_START: Track = { front: 0, back: 0, moves: 0 };

export const EMPTY_TABLE: Scene = {
  phase: "cut",
  gameNumber: 0,
  dealNumber: 0,
  tracks: [AT_THE_START, AT_THE_START],
  cuts: [],
  hands: [[], []],
  cribSize: 0,
  starter: "",
  pile: [],
  count: 0,
};

export const of = <T>(pair: BySeat<T>, seat: number): T => pair[seat ? 1 : 0];

export function after(scene: Scene, { kind }: Event, viewer: number | undefined): Scene {
  switch (kind.case) {
    case "gameStarted":
      return { ...EMPTY_TABLE, gameNumber: kind.value.gameNumber };
    case "cutForDeal":
      return { ...scene, cuts: kind.value.cards, dealer: kind.value.dealer };
    case "dealt": {
      const { dealNumber, dealer, hand } = kind.value;
      const held = (seat: number) => (seat === viewer ? hand : Array<string>(6).fill(FACE_DOWN));
      const { gameNumber, tracks } = scene;
      const hands = [held(0), held(1)] as const;
      return { ...EMPTY_TABLE, phase: "discard", gameNumber, tracks, dealNumber, dealer, hands };
    }
    case "discarded": {
      const { seat, cards } = kind.value;
      const hands = change(scene.hands, seat, (hand) => without(hand, cards, 2));
      return { ...scene, hands, cribSize: scene.cribSize + 2 };
    }
    case "starterTurned":
      return { ...scene, phase: "play", starter: kind.value.card };
    case "cardPlayed": {
      const { seat, card, count } = kind.value;
      const hands = change(scene.hands, seat, (hand) => without(hand, [card], 1));
      return { ...scene, hands, count, pile: [...scene.pile, { seat, card }] };
    }
    case "countEnded":
      return { ...scene, pile: [], count: 0 };
    case "handShown":
      return { ...scene, phase: "show", shown: kind.value };
    case "claimed":
      return { ...scene, shown: scene.shown && { ...scene.shown, claim: kind.value.points } };
    case "handCounted":
      return { ...scene, shown: scene.shown && { ...scene.shown, counted: kind.value } };
    case "scored": {
      const { front = 0, back = 0 } = kind.value.pegs ?? {};
      const pegged = ({ moves }: Track) => ({ front, back, moves: moves + 1 });
      return { ...scene, tracks: change(scene.tracks, kind.value.seat, pegged) };
    }
    case "gameEnded":
      return { ...scene, result: kind.value.result };
    case "matchEnded":
      return { ...scene, matchResult: kind.value.result };
    default:
      return scene;
  }
}

function change<T>([first, second]: BySeat<T>, seat: number, how: (old: T) => T): BySeat<T> {
  return seat ? [first, how(second)] : [how(first), second];
}

function without(hand: string[], cards: string[], number: number): string[] {
  return hand[0] === FACE_DOWN ? hand.slice(number) : hand.filter((card) => !cards.includes(card));
}
