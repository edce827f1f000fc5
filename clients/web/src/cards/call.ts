/** Scores as they are called at the table: "fifteen two, fifteen four, and a pair is six". */

import { CombinationKind as Kind, type Combination } from "@pegboard/client/v1";
import { words } from "./words";

export interface Phrase {
  text: string;
  cards: string[];
  /** The points so far. */
  total: number;
}

export function phrasesOf(combinations: readonly Combination[]): Phrase[] {
  const groups: Combination[][] = [];
  for (const combination of combinations) {
    const last = groups.at(-1);
    const isMoreOfIt = last?.[0]?.kind === combination.kind && combination.kind !== Kind.FIFTEEN;
    if (isMoreOfIt) last.push(combination);
    else groups.push([combination]);
  }

  let total = 0;
  return groups.map((group, place) => {
    for (const { points } of group) total += points;
    const cards = [...new Set(group.flatMap((combination) => combination.cards))];
    const [what, number] = [nameOf(group, cards), spelled(total)];
    if (group[0]?.kind === Kind.FIFTEEN) return { text: `${what} ${number}`, cards, total };
    return { text: (place ? words.next : words.first)(what, number), cards, total };
  });
}

export function call(combinations: readonly Combination[]): string {
  const most = phrasesOf(combinations).map(({ text }) => text);
  const last = most.pop() ?? words.nothing;
  return most.length ? words.and(most.join(", "), last) : last;
}

function nameOf(group: Combination[], cards: string[]): string {
  switch (group[0]?.kind) {
    case Kind.FIFTEEN:
      return words.fifteen;
    case Kind.PAIR:
      if (new Set(cards.map((card) => card[0])).size > 1) return words.pairs(spelled(group.length));
      return words.alike[cards.length - 2] ?? "";
    case Kind.RUN:
      return `${words.runs[group.length - 1] ?? ""} ${spelled(group[0].cards.length)}`;
    case Kind.FLUSH:
      return words.flush;
    case Kind.NOBS:
      return words.nobs;
    case Kind.HEELS:
      return words.heels;
    case Kind.THIRTY_ONE:
      return words.thirtyOne;
    case Kind.GO:
      return words.go;
    case Kind.LAST_CARD:
      return words.lastCard;
    default:
      return "";
  }
}

const spelled = (number: number) => words.numbers[number] ?? String(number);
