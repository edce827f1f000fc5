/** Turns events into steps. Each step is a picture of the table, with its text and its pause. */

import { ScoreReason, type Event, type Scored } from "@pegboard/client/v1";
import { call, phrasesOf } from "../cards/call";
import { wordGameResult } from "./results";
import { after, EMPTY_TABLE, of, type BySeat, type Scene } from "./scene";
import { words } from "./words";

export interface Line {
  /** The seat whose name is shown before the text. */
  seat?: number;
  /** This is a function so that earlier lines are translated when the language changes. */
  text: (names: BySeat<string>) => string;
  cards?: string[];
  points?: number;
  isHeading?: boolean;
}

export interface Step {
  event: Event;
  scene: Scene;
  /** How long the step is shown at the usual pace. */
  ms: number;
  /** The line that it adds to the game's history. */
  line?: Line;
  /** What a player would say aloud, which is shown on the table. */
  call?: Line;
  lit?: string[];
  /** While a hand is being counted, how many of its phrases have been called. */
  called?: number;
  /** Whether the step would hide a count or a result, and so waits until the player moves on. */
  waits?: boolean;
}

export function stepsOf(last: Step | undefined, event: Event, viewer?: number): Step[] {
  const before = last?.scene ?? EMPTY_TABLE;
  const scene = after(before, event, viewer);
  const single = (ms: number, line?: Line, more?: Partial<Step>) => [
    { event, scene, ms, line, ...more },
  ];
  const aloud = (ms: number, line: Line, more?: Partial<Step>) =>
    single(ms, line, { call: line, ...more });
  const waits = before.shown?.counted !== undefined;

  const { kind } = event;
  switch (kind.case) {
    case "gameStarted": {
      const text = () => words.game(scene.gameNumber);
      return single(200, { text, isHeading: true }, { waits: before.result !== undefined });
    }
    case "cutForDeal": {
      const { cards, dealer } = kind.value;
      const text = () => (dealer === undefined ? words.cutAgain : words.cutsLower);
      const line = { seat: dealer, text };
      return single(
        1900,
        { ...line, cards: cards.slice(dealer, (dealer ?? 1) + 1) },
        { call: line },
      );
    }
    case "dealt": {
      const { dealNumber, dealer } = kind.value;
      const text = (names: BySeat<string>) => words.deal(dealNumber, of(names, dealer));
      return single(400, { text, isHeading: true }, { waits });
    }
    case "discarded": {
      const { seat, cards } = kind.value;
      return single(350, {
        seat,
        cards,
        text: () => (cards.length ? words.laysAway : words.laysTwo),
      });
    }
    case "starterTurned":
      return single(800, { seat: scene.dealer, text: () => words.turns, cards: [kind.value.card] });
    case "cardPlayed": {
      const { seat, card } = kind.value;
      return single(700, { seat, text: () => words.plays, cards: [card] });
    }
    case "saidGo":
      return aloud(1000, { seat: kind.value.seat, text: () => words.saysGo });
    case "countEnded":
      return single(400, undefined, { call: last?.call });
    case "handShown": {
      const { seat, cards, isCrib } = kind.value;
      const line = { seat, text: () => (isCrib ? words.showsCrib : words.showsHand) };
      return single(700, { ...line, cards }, { call: line, waits });
    }
    case "claimed":
      return aloud(900, { seat: kind.value.seat, text: () => words.claims(kind.value.points) });
    case "mugginsCalled": {
      const { seat, points } = kind.value;
      return aloud(900, { seat, text: () => (points ? words.muggins(points) : words.accepts) });
    }
    case "handCounted": {
      const { combinations, points } = kind.value;
      const kept = { call: last?.call };
      return [
        ...phrasesOf(combinations).flatMap(({ cards }, place) =>
          single(1000, undefined, { ...kept, lit: cards, called: place + 1 }),
        ),
        ...single(250, { text: () => words.trueCount(points, call(combinations)) }, kept),
      ];
    }
    case "scored": {
      const { seat, points, combinations } = kind.value;
      const lit = combinations.flatMap(({ cards }) => cards);
      return aloud(1400, { seat, points, text: () => wordScore(kind.value) }, { lit });
    }
    case "timedOut":
      return aloud(1000, { seat: kind.value.seat, text: () => words.timedOut });
    case "gameEnded": {
      const { result } = kind.value;
      return single(0, result && { text: (names) => wordGameResult(result, names) }, { waits });
    }
    case "matchEnded":
      return single(0);
    default:
      return [];
  }
}

function wordScore({ reason, combinations }: Scored): string {
  switch (reason) {
    case ScoreReason.HAND:
      return words.forHand;
    case ScoreReason.CRIB:
      return words.forCrib;
    case ScoreReason.MUGGINS:
      return words.forMuggins;
    case ScoreReason.OVERCLAIM:
      return words.forOverclaim;
    case ScoreReason.OVERCALL:
      return words.forOvercall;
    default:
      return call(combinations);
  }
}
