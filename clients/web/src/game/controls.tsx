/**
 * The controls for a move: the cards in hand, and the numbers for a claim. Both accept digit keys.
 */

import { useLayoutEffect, useRef } from "preact/hooks";
import { Card } from "../cards/card";
import { isDoubledKey } from "../ui/double-tap";
import { words } from "./words";

const SECOND_DIGIT_MS = 1200;

function useKeys(onDigit: (digit: number, isDoubled: boolean) => void, onEnter?: () => void): void {
  useLayoutEffect(() => {
    const listen = (event: KeyboardEvent) => {
      const isElsewhere = document.querySelector("dialog[open]") !== null;
      if (isElsewhere || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
      if (/^\d$/.test(event.key)) onDigit(Number(event.key), isDoubledKey(event));
      if (event.key === "Enter" && onEnter && (event.target as Element).matches("body, .near *")) {
        event.preventDefault();
        onEnter();
      }
    };
    addEventListener("keydown", listen);
    return () => removeEventListener("keydown", listen);
  });
}

interface HeldProps {
  hand: string[];
  raised: string[];
  /** The legal cards, during the play. Without it, cards are being chosen for the crib. */
  playable?: string[];
  onPick: (card: string) => void;
  onEnter?: () => void;
}

export function HeldCards({ hand, raised, playable, onPick, onEnter }: HeldProps) {
  useKeys((digit, isDoubled) => {
    const card = hand[digit - 1];
    // Once a card is played, its digit belongs to the next card.
    if (card && !(playable && isDoubled)) onPick(card);
  }, onEnter);
  return (
    <div class="hand" role="group" aria-label={words.yourHand}>
      {hand.map((card) => {
        const isBarred = playable !== undefined && !playable.includes(card);
        return (
          <button
            key={card}
            type="button"
            aria-pressed={playable ? undefined : raised.includes(card)}
            aria-disabled={isBarred}
            onClick={() => onPick(card)}
          >
            <Card card={card} state={raised.includes(card) ? "lit" : isBarred ? "dim" : ""} />
          </button>
        );
      })}
    </div>
  );
}

interface NumberPadProps {
  label: string;
  most: number;
  value: number | undefined;
  onChange: (points: number) => void;
  onEnter?: () => void;
}

export function NumberPad({ label, most, value = -1, onChange, onEnter }: NumberPadProps) {
  const typedAt = useRef(-Infinity);
  useKeys((digit) => {
    const both = 10 * value + digit;
    onChange(performance.now() - typedAt.current < SECOND_DIGIT_MS && both <= most ? both : digit);
    typedAt.current = performance.now();
  }, onEnter);
  return (
    <div class="number-pad" role="radiogroup" aria-label={label}>
      {Array.from({ length: most + 1 }, (_, points) => (
        <label>
          <input
            type="radio"
            name="points"
            checked={points === value}
            onChange={() => onChange(points)}
          />
          <span>{points}</span>
        </label>
      ))}
    </div>
  );
}
