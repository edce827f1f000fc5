/** Connecting by gRPC, from Node. */

import {
  createConnectTransport,
  createGrpcTransport,
  Http2SessionManager,
} from "@connectrpc/connect-node";
import { Client } from "./client.js";
import type { ClientOptions } from "./connection.js";
import { ClientError } from "./errors.js";
import { privateAuthorities } from "./trust.js";
import { connect as connectByHttp } from "./web.js";

const DEFAULT_PORT = 50051;
const ADDRESS = /^(grpcs:\/\/)?(\[[0-9a-f:.]+\]|[\w.-]+)(?::(\d{1,5}))?$/i;

export interface NodeOptions extends ClientOptions {
  /** A PEM file of the certificates to trust in place of Node's. By default, SSL_CERT_FILE. */
  caFile?: string | undefined;
}

/** `address` is HOST or HOST:PORT for gRPC, with grpcs:// for TLS, or the server's HTTP URL. */
export function connect(address = "localhost", options: NodeOptions = {}): Client {
  const isSecure = /^\s*(grpcs|https):/i.test(address);
  if (options.caFile && !isSecure) {
    throw new ClientError(`${address} is not encrypted. With a caFile, give grpcs:// or https://.`);
  }
  const trust = isSecure ? privateAuthorities(options.caFile) : undefined;
  if (/^https?:\/\//i.test(address)) {
    if (!trust || !URL.canParse(address)) return connectByHttp(address, options);
    // Node's fetch has no option for trusted certificates.
    const how = { baseUrl: address, httpVersion: "1.1", nodeOptions: trust } as const;
    const transport = createConnectTransport(how);
    return new Client({ address, transport, isDuplex: false }, options);
  }
  const [, scheme = "", host = "", port = DEFAULT_PORT] = ADDRESS.exec(address.trim()) ?? [];
  const baseUrl = `${isSecure ? "https" : "http"}://${host}:${port}`;
  if (!URL.canParse(baseUrl) || Number(port) === 0) {
    throw new ClientError(
      `"${address}" is not a server's address. Give HOST, HOST:PORT or grpcs://HOST:PORT.`,
    );
  }
  // Pings detect a dead connection, which must be closed before a new call can work.
  const pings = { pingIntervalMs: 20_000, pingTimeoutMs: 10_000 };
  const sessionManager = new Http2SessionManager(baseUrl, pings, trust);
  const endpoint = {
    address: `${scheme}${host}:${port}`,
    transport: createGrpcTransport({ baseUrl, sessionManager }),
    isDuplex: true,
    disconnect: () => sessionManager.abort(),
  };
  return new Client(endpoint, options);
}
