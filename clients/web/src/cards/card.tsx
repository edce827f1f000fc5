/** The cards are drawn here, because a font's suits turn into emoji on some phones. */

import { colourOf, FACE_DOWN, nameOf, rankOf, suitOf, type Suit } from "./deck";
import "./cards.css";

// Each suit's path is 20 units wide, and is centred on the origin.
const PIPS: Record<Suit, string> = {
  S: "M0-10C3-5.5 9.5-2.5 9.5 2.3A4.5 4.5 0 0 1 1.1 4.5Q1.4 8.3 4 10H-4Q-1.4 8.3-1.1 4.5A4.5 4.5 0 0 1-9.5 2.3C-9.5-2.5-3-5.5 0-10Z",
  H: "M0 9.5C-3 4.5-9.8 1-9.8-4.2A5 5 0 0 1 0-5.3 5 5 0 0 1 9.8-4.2C9.8 1 3 4.5 0 9.5Z",
  C: "M-2.7-1.9A4.5 4.5 0 1 1 2.7-1.9 4.5 4.5 0 1 1 1.1 3.7Q1.3 8.2 4 10H-4Q-1.3 8.2-1.1 3.7A4.5 4.5 0 1 1-2.7-1.9Z",
  D: "M0-10.5Q3.6-4.6 8.3 0 3.6 4.6 0 10.5-3.6 4.6-8.3 0-3.6-4.6 0-10.5Z",
};

const COURT: Record<string, { hair: string; hat: string } | undefined> = {
  J: {
    hair: "M-15-9h30v15q0 5-5 5h-20q-5 0-5-5z",
    hat: "M-18-7q-1-15 17-15 6-12 21-12-1 10-9 15 7 4 6 12z",
  },
  Q: {
    hair: "M-13-10h26q8 14 7 34h-40q-1-20 7-34z",
    hat: "M-13-8l-4-15q7 1 10 6 2-8 7-12 5 4 7 12 3-5 10-6l-4 15z",
  },
  K: {
    hair: "M-15-9h30v14q-1 14-15 23-14-9-15-23z",
    hat: "M-15-7l-3-23 10 10 8-13 8 13 10-10-3 23z",
  },
};

function Pip({ suit, x, y, size }: { suit: Suit; x: number; y: number; size: number }) {
  return <path d={PIPS[suit]} transform={`translate(${x} ${y}) scale(${size / 20})`} />;
}

export function Card({ card, state = "" }: { card: string; state?: "lit" | "dim" | "" }) {
  if (card === FACE_DOWN) return <span class="card back" />;
  const [rank, suit] = [rankOf(card), suitOf(card)];
  const court = COURT[rank];
  return (
    <span class={`card ${colourOf(card)} ${state}`} role="img" aria-label={nameOf(card)}>
      <svg viewBox="0 0 100 140" aria-hidden="true">
        <text x={rank === "10" ? 8 : 23} y={41} class={rank === "10" ? "ten" : ""}>
          {rank}
        </text>
        <Pip suit={suit} x={22} y={63} size={25} />
        {court ? (
          <g transform="translate(65 79)">
            <path d="M-28 54v-14q0-22 28-24 28 2 28 24v14z" />
            <path class="hair" d={court.hair} />
            <ellipse class="face" rx={11} ry={12} />
            <path class="features" d="M-4.5-1v1.5M4.5-1v1.5M-3 6q3 2 6 0" />
            <path class="gold" d={court.hat} />
            <g class="emblem">
              <Pip suit={suit} x={0} y={40} size={19} />
            </g>
          </g>
        ) : (
          <Pip suit={suit} x={63} y={101} size={54} />
        )}
      </svg>
    </span>
  );
}

/**
 * Highlights a card that is in `lit`, and dims the others. With nothing in `lit`, it does neither.
 */
export function highlightOf(card: string, lit: readonly string[]): "lit" | "dim" | "" {
  return lit.length === 0 ? "" : lit.includes(card) ? "lit" : "dim";
}

/** Draws cards small enough to fit in a sentence. */
export function InlineCards({ cards }: { cards: readonly string[] }) {
  return (
    <span class="chips">
      {cards.map((card) => (
        <span class={`chip ${colourOf(card)}`} role="img" aria-label={nameOf(card)}>
          {rankOf(card)}
          <svg viewBox="-11 -11 22 22" aria-hidden="true">
            <path d={PIPS[suitOf(card)]} />
          </svg>
        </span>
      ))}
    </span>
  );
}
