/**
 * A hand with its starter, and the phrases of its count. Choosing a phrase highlights its cards.
 */

import type { Combination } from "@pegboard/client/v1";
import { useState } from "preact/hooks";
import { phrasesOf } from "./call";
import { Card, highlightOf } from "./card";
import { words } from "./words";

export function Spread(props: {
  cards: readonly string[];
  starter: string;
  lit: readonly string[];
}) {
  const { cards, starter, lit } = props;
  return (
    <div class="laid-out">
      {cards.map((card) => (
        <Card key={card} card={card} state={highlightOf(card, lit)} />
      ))}
      {starter && (
        <span class="apart">
          <Card card={starter} state={highlightOf(starter, lit)} />
        </span>
      )}
    </div>
  );
}

interface Props {
  combinations: readonly Combination[];
  /** How many phrases have been called. By default, all. */
  called?: number;
  chosen: number | undefined;
  onChoose: (place: number | undefined) => void;
}

export function Phrases({ combinations, called = Infinity, chosen, onChoose }: Props) {
  const phrases = phrasesOf(combinations);
  return (
    <div class="phrases">
      {phrases.length === 0 && <span>{words.nothing}</span>}
      {phrases.map(({ text }, place) => (
        <button
          type="button"
          class={place < called ? "" : "uncalled"}
          aria-pressed={place === chosen}
          onClick={() => onChoose(place === chosen ? undefined : place)}
        >
          {text}
        </button>
      ))}
    </div>
  );
}

export function CountedHand(props: {
  cards: readonly string[];
  starter: string;
  combinations: readonly Combination[];
}) {
  const [chosen, choose] = useState<number>();
  const lit = phrasesOf(props.combinations)[chosen ?? -1]?.cards ?? [];
  return (
    <div class="stack">
      <Spread cards={props.cards} starter={props.starter} lit={lit} />
      <Phrases combinations={props.combinations} chosen={chosen} onChoose={choose} />
    </div>
  );
}
