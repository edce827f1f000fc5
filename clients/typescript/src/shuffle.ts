/** Deals that anyone can check. docs/fair-deals.md gives the method and its limits. */

// Browsers offer no `crypto.subtle` over plain HTTP, which is how a club serves the page.
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";

const [RANKS, SUITS] = ["A23456789TJQK", "CDHS"];

/** The deck from the top, for a label such as "cut1" or "deal2". `randomness` is by seat. */
export function deck(secret: Uint8Array, randomness: readonly Uint8Array[], label: string) {
  const start = [secret, ...randomness].map(bytesToHex).join(":");
  return Array.from(RANKS)
    .flatMap((rank) => Array.from(SUITS, (suit) => rank + suit))
    .map((card) => bytesToHex(sha256(utf8ToBytes(`${start}:${label}:${card}`))) + card)
    .sort()
    .map((hashAndCard) => hashAndCard.slice(-2));
}

/** Hashes a game's secret back to the commitment, which is the match's if the secret is genuine. */
export function commitmentTo(secret: Uint8Array, gameNumber: number): Uint8Array {
  return gameNumber < 1 ? secret : commitmentTo(sha256(secret), gameNumber - 1);
}

export interface Cut {
  cards: string[];
  dealer?: number | undefined;
}

/** Yields each cut with its dealer, who has the lower rank. Equal ranks give no dealer. */
export function cutForDeal(shuffle: (label: string) => string[]): Cut[] {
  const cuts: Cut[] = [];
  for (;;) {
    const cards = shuffle(`cut${cuts.length + 1}`).slice(0, 2);
    const [first = 0, second = 0] = cards.map((card) => RANKS.indexOf(card.charAt(0)));
    if (first !== second) return [...cuts, { cards, dealer: first < second ? 0 : 1 }];
    cuts.push({ cards });
  }
}

/** Six cards for each seat, one at a time and pone first, and the card that will be the starter. */
export function dealOut(cards: string[], dealer: number): { hands: string[][]; starter: string } {
  const hands = [0, 1].map((seat) =>
    cards.slice(0, 12).filter((_, place) => place % 2 === Number(seat === dealer)),
  );
  return { hands, starter: cards[12] ?? "" };
}
