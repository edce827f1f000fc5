/** Players at the server that test_library.py started. */

import type { Action, Client, MatchUpdate, Session } from "@pegboard/client";
import { connect } from "@pegboard/client/node";
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";

export const addresses = { gRPC: process.env.GRPC_ADDRESS ?? "", HTTP: process.env.HTTP_URL ?? "" };

export const freshName = () => randomUUID().slice(0, 13);

export async function player(address: string): Promise<Client> {
  const client = connect(address);
  await client.signUp(freshName());
  return client;
}

export async function challengeHouseBot(client: Client, games = 1): Promise<MatchUpdate> {
  const { update } = await client.matches.createMatch({
    opponent: { case: "houseBot", value: "random" },
    options: { target: 61, games },
  });
  return update as MatchUpdate;
}

export function firstOption({ prompt }: MatchUpdate): Action {
  switch (prompt?.ask.case) {
    case "discard":
      return { case: "discard", value: { cards: prompt.ask.value.cards.slice(0, 2) } };
    case "play":
      return { case: "play", value: { card: prompt.ask.value.cards[0] } };
    default:
      return { case: "ready", value: {} };
  }
}

/** Answer every prompt, up to the first update that meets the condition. */
export async function playUntil(
  session: Session,
  condition = (update: MatchUpdate): unknown => update.match.result,
): Promise<MatchUpdate> {
  for (;;) {
    const { value: update } = await session.next();
    assert(update, "The session has ended.");
    if (condition(update)) return update;
    if (update.prompt) await session.act(update, firstOption(update));
  }
}
