import { checkDeals, UnfairDeal } from "@pegboard/client";
import type { Event } from "@pegboard/client/v1";
import assert from "node:assert/strict";
import { test } from "node:test";
import { commitmentTo, deck } from "../../clients/typescript/src/shuffle.js";
import { challengeHouseBot, addresses, player, playUntil } from "./kit.js";

const bytes = (hex: string) => Uint8Array.from(Buffer.from(hex, "hex"));

test("the shuffle gives the vectors of docs/fair-deals.md", () => {
  const secret = bytes("630dcd2966c4336691125448bbb25b4ff412a49c732db2c8abc1b8581bd710dd");
  const top = deck(secret, [bytes("c0ffee"), bytes("")], "deal1").slice(0, 13);
  assert.equal(top.join(" "), "2H 5D QD 8H 5S 6D 2D 8S 9D 5H KH 6C AC");
  assert.deepEqual(
    commitmentTo(secret, 1),
    bytes("2f287b4d3d4910f6cada9e1bd1b4648099e8c52c81aa4a6aebfa6fc86f19834e"),
  );
});

const client = await player(addresses.HTTP);
await challengeHouseBot(client);
const { match } = await playUntil(client.play());
const { update } = await client.matches.getMatch({ matchId: match.id, withEvents: true });
client.close();
const game = update?.events.slice(0, -1) ?? [];
const randomness = match.seats.map((seat) => seat.randomness);

type Values = { [Kind in Event["kind"] as Kind["case"] & string]: Kind["value"] };

function first<Name extends keyof Values>(events: Event[], name: Name) {
  return events.find((event) => event.kind.case === name)?.kind.value as Values[Name];
}

test("a true game passes, even without its beginning", () => {
  checkDeals(game, match.commitment, randomness, 0);
  checkDeals(game.slice(12), match.commitment, randomness, 0);
});

test("other randomness than was pledged fails", () => {
  const other = [bytes("00"), bytes("")];
  assert.throws(() => checkDeals(game, match.commitment, other, 0), UnfairDeal);
});

const starter = first(game, "starterTurned").card;
const cheats: Record<string, (events: Event[]) => unknown> = {
  "not the one committed to": (events) => first(events, "gameEnded").secret.fill(0),
  "ended with the secret of game 2": (events) => (first(events, "gameEnded").gameNumber = 2),
  "the cut for deal had": (events) => first(events, "cutForDeal").cards.reverse(),
  "did not go to the lower card": (events) => (first(events, "cutForDeal").dealer = 2),
  "deal 2 came in place of deal 1": (events) => (first(events, "dealt").dealNumber = 2),
  "dealt out of turn": (events) => (first(events, "dealt").dealer ^= 1),
  "a hand of deal 1 had": (events) => (first(events, "dealt").hand[0] = starter),
  [`deal 1 had ${starter}, but`]: (events) => (first(events, "cardPlayed").card = starter),
  "the starter of deal 1 had": (events) =>
    (first(events, "starterTurned").card = first(events, "cardPlayed").card),
  "both in a hand and in the crib": (events) => {
    const { seat, cards } = first(events, "handShown");
    Object.assign(first(events, "discarded"), { seat, cards });
  },
};

for (const [words, cheat] of Object.entries(cheats)) {
  test(`a cheat is caught: ${words}`, () => {
    const events = structuredClone(game);
    cheat(events);
    assert.throws(() => checkDeals(events, match.commitment, randomness, 0), {
      name: "UnfairDeal",
      message: new RegExp(words),
    });
  });
}
