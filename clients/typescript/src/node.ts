/** Connecting by gRPC, from Node. */

import { createGrpcTransport, Http2SessionManager } from "@connectrpc/connect-node";
import { Client } from "./client.js";
import type { ClientOptions } from "./connection.js";
import { ClientError } from "./errors.js";
import { connect as connectByHttp } from "./web.js";

const DEFAULT_PORT = 50051;
const ADDRESS = /^(\[[0-9a-f:.]+\]|[\w.-]+)(?::(\d{1,5}))?$/i;

/** `address` is HOST or HOST:PORT for gRPC, or the URL of the HTTP door. */
export function connect(address = "localhost", options: ClientOptions = {}): Client {
  if (/^https?:\/\//i.test(address)) return connectByHttp(address, options);
  const [, host, port = DEFAULT_PORT] = ADDRESS.exec(address.trim()) ?? [];
  const baseUrl = `http://${host ?? ""}:${port}`;
  if (!URL.canParse(baseUrl) || Number(port) === 0) {
    throw new ClientError(`"${address}" is not a server's address. Give HOST or HOST:PORT.`);
  }
  // A connection that died in silence has to be closed before a new call can work.
  const pings = { pingIntervalMs: 20_000, pingTimeoutMs: 10_000 };
  const sessionManager = new Http2SessionManager(baseUrl, pings);
  const door = {
    address: baseUrl.slice("http://".length),
    transport: createGrpcTransport({ baseUrl, sessionManager }),
    isDuplex: true,
    hangUp: () => sessionManager.abort(),
  };
  return new Client(door, options);
}
