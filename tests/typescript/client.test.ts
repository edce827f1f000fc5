import { ClientError, ServerError, UnfairDeal, type Pledges } from "@pegboard/client";
import { connect } from "@pegboard/client/node";
import { AnalysisService, PlayService } from "@pegboard/client/v1";
import assert from "node:assert/strict";
import { test } from "node:test";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { challengeHouseBot, addresses, firstOption, freshName, player, playUntil } from "./kit.js";

setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc") as () => void;

function storage(): Pledges & { saved: Map<string, string> } {
  const saved = new Map<string, string>();
  return {
    saved,
    getItem: (key) => saved.get(key),
    setItem: (key, value) => saved.set(key, value),
    removeItem: (key) => saved.delete(key),
  };
}

test("an address or a token that cannot be one is named", async () => {
  for (const address of ["two words", "localhost:99999", "localhost:0", "", "http://"]) {
    assert.throws(() => connect(address), ClientError);
  }
  await assert.rejects(
    connect(addresses.HTTP, { token: "štih" }).players.getPlayer(),
    /not a token/,
  );
});

for (const [transport, address] of Object.entries(addresses)) {
  test(`${transport}: a refusal has its reason and facts`, async () => {
    const [client, name] = [connect(address), freshName()];
    await client.signUp(name);
    await assert.rejects(client.signUp(name), { reason: "NAME_TAKEN", facts: { name } });
    await assert.rejects(connect(address).play().next(), { reason: "TOKEN_MISSING" });
    await assert.rejects(client.spectate("none").next(), { reason: "MATCH_NOT_FOUND" });
  });

  test(`${transport}: a request that cannot be sent is not taken for an outage`, async () => {
    const client = await player(address);
    await assert.rejects(client.matches.listMatches({ pageSize: 0.5 }), /not a ListMatchesRequest/);
  });

  test(`${transport}: any service has typed calls, and streams that end when asked`, async () => {
    const client = await player(address);
    const best = { hand: ["5H", "5C", "5S", "JD"], starter: "5D" };
    assert.equal((await client.service(AnalysisService).scoreHand(best)).points, 29);

    const stop = new AbortController();
    for await (const { notices } of client.service(PlayService).watch({}, stop)) {
      assert.equal(notices[0]?.kind.case, "heartbeat");
      stop.abort();
    }
  });

  test(`${transport}: events come once and in order, however often the stream is reopened`, async () => {
    const client = await player(address);
    const [fair, numbers, pledges] = [[] as number[], [] as number[], storage()];
    const { match } = await challengeHouseBot(client, 3);
    const onFairDeal = (_: string, game: number) => fair.push(game);
    const session = client.play({ resume: [match.id], pledges, onFairDeal });
    const prompts = new Set<string>();
    for await (const update of session) {
      numbers.push(...update.events.map((event) => event.number));
      if (update.match.result) {
        assert.deepEqual(
          numbers,
          Array.from({ length: update.lastEvent }, (_, n) => n + 1),
        );
        assert.deepEqual(
          fair,
          update.match.results.map((_, n) => n + 1),
        );
        break;
      }
      if (!update.prompt) continue;
      assert(!prompts.has(update.prompt.id), "A prompt came again after its answer.");
      prompts.add(update.prompt.id);
      const answer = session.act(update, firstOption(update));
      if (prompts.size % 2) session.reconnect();
      await answer;
    }
    assert.equal(pledges.saved.size, 0);
  });

  test(`${transport}: a refused move leaves its prompt open`, async () => {
    const client = await player(address);
    const session = client.play();
    await challengeHouseBot(client);
    const update = await playUntil(session, ({ prompt }) => prompt?.ask.case === "discard");
    const wrong = session.act(update, { case: "discard", value: { cards: ["5H"] } });
    await assert.rejects(wrong, ServerError);
    collectGarbage(); // The old stream must still be abortable after this.
    session.reconnect();
    await playUntil(session, ({ prompt }) => prompt?.id === update.prompt?.id);
    await session.act(update, { case: "resignMatch", value: {} });
    assert.equal((await playUntil(session)).match.result?.winner, 1);
    client.close();
    assert((await session.next()).done);
  });

  test(`${transport}: a commitment that differs from a saved pledge is an unfair deal`, async () => {
    const [client, pledges] = [await player(address), storage()];
    const { match } = await challengeHouseBot(client);
    const before = client.play({ pledges });
    await playUntil(before, (update) => update.view);
    before.close();

    const commitment = Buffer.from(match.commitment).toString("hex");
    for (const [key, value] of pledges.saved) pledges.setItem(key, value.replace(commitment, "00"));
    const after = client.play({ pledges });
    await after.next();
    const fault = `In match ${match.id}, the server changed its commitment.`;
    await assert.rejects(after.next(), new UnfairDeal(fault, match.id));
    after.close();
  });

  test(`${transport}: a spectator follows a match to its end, and checks it`, async () => {
    const client = await player(address);
    const { match } = await challengeHouseBot(client);
    const fair: string[] = [];
    const options = { fromStart: true, onFairDeal: (matchId: string) => fair.push(matchId) };
    const playing = playUntil(client.play());
    for await (const update of connect(address).spectate(match.id, options)) {
      assert.deepEqual(update.view?.hand ?? [], []);
    }
    await playing;
    client.close();
    assert.deepEqual(fair, [match.id]);
  });
}
