/** A card is its two characters, as in the API: "TH". */

import { words } from "./words";

export const RANKS = "A 2 3 4 5 6 7 8 9 T J Q K".split(" ");
export const SUITS = ["S", "H", "C", "D"] as const;
export type Suit = (typeof SUITS)[number];

/** Stands for a card that the viewer may not see. */
export const FACE_DOWN = "";

export const suitOf = (card: string) => card.charAt(1) as Suit;
export const rankOf = (card: string) => card.charAt(0).replace("T", "10");
export const valueOf = (card: string) => Math.min(RANKS.indexOf(card.charAt(0)) + 1, 10);
export const colourOf = (card: string) => ("HD".includes(suitOf(card)) ? "red" : "black");

export function nameOf(card: string): string {
  return words.card(words.ranks[RANKS.indexOf(card.charAt(0))] ?? "", words.suits[suitOf(card)]);
}
