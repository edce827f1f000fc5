/** The server allows each player from elsewhere 20 calls a minute. */

import { connect } from "@pegboard/client/web";
import assert from "node:assert/strict";
import { test } from "node:test";
import { addresses, freshName } from "./kit.js";

// This machine has no limits, so each call gets the header that a proxy here would add.
const { fetch } = globalThis;
globalThis.fetch = (url, request) => {
  const headers = new Headers(request?.headers);
  headers.set("x-forwarded-for", "203.0.113.7");
  return fetch(url, { ...request, headers });
};

async function callUntilOneWaits(patience: number): Promise<unknown[]> {
  const waits: unknown[] = [];
  const client = connect(addresses.HTTP, { patience, onWait: (cause) => waits.push(cause) });
  await client.signUp(freshName());
  while (waits.length === 0) await client.players.getPlayer();
  return waits;
}

test("a call waits as long as it is told, and so asks only once more", async () => {
  assert.equal((await callUntilOneWaits(60)).length, 1);
});

test("a wait that would outlast the patience is not begun", async () => {
  await assert.rejects(callUntilOneWaits(0.99), { reason: "RATE_LIMITED" });
});
