/** The Connect and gRPC-Web libraries as they come, with nothing of ours but the messages. */

import {
  create,
  fromBinary,
  toBinary,
  type DescMessage,
  type DescMethod,
  type MessageInitShape,
  type MessageShape,
} from "@bufbuild/protobuf";
import { Code, ConnectError, createClient } from "@connectrpc/connect";
import { createConnectTransport, createGrpcWebTransport } from "@connectrpc/connect-web";
import {
  ErrorReason,
  ErrorSchema,
  PlayerService,
  PlayService,
  type Notice,
  type SignUpResponse,
} from "@pegboard/client/v1";
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { test } from "node:test";
import { challengeHouseBot, addresses, freshName, player } from "./kit.js";

const baseUrl = addresses.HTTP;

const matchIds = (notices: Notice[]) =>
  notices.flatMap(({ kind }) => (kind.case === "update" ? [kind.value.match?.id] : []));

const transports = {
  "Connect in JSON": createConnectTransport({ baseUrl }),
  "Connect in binary": createConnectTransport({ baseUrl, useBinaryFormat: true }),
  "gRPC-Web in JSON": createGrpcWebTransport({ baseUrl, useBinaryFormat: false }),
  "gRPC-Web in binary": createGrpcWebTransport({ baseUrl }),
};

for (const [name, transport] of Object.entries(transports)) {
  test(`connect-web, by ${name}: a call and a refusal`, async () => {
    const players = createClient(PlayerService, transport);
    const request = { name: `Štih ${freshName()}` };
    assert.equal((await players.signUp(request)).player?.name, request.name);
    const error = ConnectError.from(await players.signUp(request).catch((e: unknown) => e));
    assert.equal(error.code, Code.AlreadyExists);
    assert.equal(error.findDetails(ErrorSchema)[0]?.reason, ErrorReason.NAME_TAKEN);
  });

  test(`connect-web, by ${name}: a stream brings what happens after it opens`, async () => {
    const [ana, stop] = [await player(baseUrl), new AbortController()];
    const options = {
      headers: { authorization: `Bearer ${ana.token ?? ""}` },
      signal: stop.signal,
    };
    let matchId: string | undefined;
    for await (const { notices } of createClient(PlayService, transport).watch({}, options)) {
      if (matchIds(notices).includes(matchId)) {
        stop.abort();
        return;
      }
      matchId ??= (await challengeHouseBot(ana)).match.id;
    }
    assert.fail("The stream ended.");
  });
}

// Google's library is written for browsers, and needs their XMLHttpRequest. This one is on
// a page of another origin, so it sends preflights and hides the headers that are not exposed.
const require = createRequire(import.meta.url);
const { JSDOM } = require("jsdom") as {
  JSDOM: new (html: string, options: { url: string }) => { window: typeof globalThis };
};
globalThis.XMLHttpRequest = new JSDOM("", { url: "https://club.example" }).window.XMLHttpRequest;
const grpcWeb = require("grpc-web") as typeof import("grpc-web");

/** The arguments that its generated code would give it. */
function callOf<I extends DescMessage, O extends DescMessage>(
  method: DescMethod & { input: I; output: O },
  request: MessageInitShape<I>,
  token = "",
) {
  const path = `/${method.parent.typeName}/${method.name}`;
  const descriptor = new grpcWeb.MethodDescriptor<MessageShape<I>, MessageShape<O>>(
    path,
    method.methodKind,
    Object as never,
    Object as never,
    (message: MessageShape<I>) => toBinary<I>(method.input, message),
    (data: Uint8Array) => fromBinary(method.output, data),
  );
  const headers = token ? { authorization: `Bearer ${token}` } : undefined;
  return [baseUrl + path, create<I>(method.input, request), headers ?? {}, descriptor] as const;
}

for (const format of ["text", "binary"]) {
  test(`grpc-web, in ${format}: a call and a refusal`, async () => {
    const google = new grpcWeb.GrpcWebClientBase({ format });
    const name = `Štih ${freshName()}`;
    const signUp = () =>
      new Promise<SignUpResponse>((resolve, reject) => {
        google.rpcCall(
          ...callOf(PlayerService.method.signUp, { name }),
          (error: Error | null, response) => {
            if (error) reject(error);
            else resolve(response);
          },
        );
      });
    assert.equal((await signUp()).player?.name, name);
    await assert.rejects(signUp(), { code: grpcWeb.StatusCode.ALREADY_EXISTS, message: /Štih/ });
  });
}

test("grpc-web, in text: a stream brings what happens after it opens", async () => {
  const ana = await player(baseUrl);
  const google = new grpcWeb.GrpcWebClientBase({ format: "text" });
  const stream = google.serverStreaming(...callOf(PlayService.method.watch, {}, ana.token));
  const heard = (condition: (notices: Notice[]) => unknown) =>
    new Promise<Notice[]>((resolve, reject) => {
      stream.on("error", reject).on("data", ({ notices }) => {
        if (condition(notices)) resolve(notices);
      });
    });

  await heard(() => true);
  const invitation = heard((notices) => matchIds(notices).length);
  const { match } = await challengeHouseBot(ana);
  assert.deepEqual(matchIds(await invitation), [match.id]);
  stream.cancel();
});
