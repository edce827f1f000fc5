/** A session, after the store has lost writes that it acknowledged. The server is scripted. */

import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { createRouterTransport } from "@connectrpc/connect";
import assert from "node:assert/strict";
import { test } from "node:test";
import { Connection } from "../../clients/typescript/src/connection.js";
import { DealChecker } from "../../clients/typescript/src/fairness.js";
import { UpdateSchema } from "../../clients/typescript/src/gen/pegboard/v1/match_pb.js";
import {
  PlayService,
  type NoticeSchema,
} from "../../clients/typescript/src/gen/pegboard/v1/play_service_pb.js";
import { Session } from "../../clients/typescript/src/session.js";
import { Notifier } from "../../clients/typescript/src/waiting.js";
import { challengeHouseBot, addresses, firstOption, player, playUntil } from "./kit.js";

type Notice = MessageInitShape<typeof NoticeSchema>;

const update = (value: MessageInitShape<typeof UpdateSchema>): Notice => ({
  kind: { case: "update", value },
});
const asking = update({ match: { id: "m" }, seat: 0, prompt: { id: "p" } });
const heartbeat: Notice = { kind: { case: "heartbeat", value: { intervalSeconds: 10 } } };

function scripted() {
  const [notices, acts, changed] = [[] as Notice[], [] as string[], new Notifier()];
  const transport = createRouterTransport(({ service }) =>
    service(PlayService, {
      async *watch() {
        for (;;) {
          if (notices.length > 0) yield { notices: notices.splice(0) };
          else await changed.wait();
        }
      },
      act({ promptId }) {
        acts.push(promptId);
        return { eventNumber: 1 };
      },
    }),
  );
  const connection = new Connection({ address: "script", transport, isDuplex: false }, {});
  const session = new Session(connection, {}, () => undefined);
  const tell = async (...news: Notice[]) => {
    notices.push(...news);
    changed.notify();
    const { value } = await session.next();
    assert(value);
    return value;
  };
  return { session, acts, tell };
}

test("a match whose ending was lost is played on", async () => {
  const { session, tell } = scripted();
  await tell(update({ match: { id: "m", result: {} } }));
  const next = await tell(asking, update({ match: { id: "other" } }));
  session.close();
  assert.equal(next.prompt?.id, "p");
});

test("an answer that was lost before any update showed it is sent again", async () => {
  const { session, acts, tell } = scripted();
  const move = { case: "play", value: { card: "5H" } } as const;
  await session.act(await tell(asking), move);
  const next = await tell(heartbeat, update({ match: { id: "m" }, prompt: { id: "q" } }));
  await session.act(next, move); // This is sent after any resent answer.
  session.close();
  assert.deepEqual(acts, ["p", "p", "q"]);
});

test("the same number of different events is not taken for an unfair deal", async () => {
  const client = await player(addresses.HTTP);
  const session = client.play();
  await challengeHouseBot(client);
  const dealt = await playUntil(session, ({ prompt }) => prompt?.ask.case === "discard");
  await session.act(dealt, firstOption(dealt));
  const { match } = await playUntil(session);
  const { update: whole } = await client.matches.getMatch({ matchId: match.id, withEvents: true });
  client.close();
  assert(whole && dealt.prompt?.ask.case === "discard");

  const lastEvent = whole.events.findIndex(({ kind }) => kind.case === "starterTurned");
  const cards = dealt.prompt.ask.value.cards;
  const lost = structuredClone(whole.events.slice(0, lastEvent));
  for (const { kind } of lost) {
    if (kind.case === "discarded" && kind.value.seat === 0) kind.value.cards = cards.slice(4);
  }
  const checker = new DealChecker(match.id, {});
  for (const each of [
    { events: lost, lastEvent, view: { hand: cards.slice(0, 4) } },
    { lastEvent, view: { hand: cards.slice(2) } },
    { events: whole.events.slice(lastEvent), lastEvent: whole.lastEvent },
  ]) {
    checker.see(create(UpdateSchema, { seat: 0, ...each }), match);
  }
});
