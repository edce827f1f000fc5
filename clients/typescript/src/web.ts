/** Connecting over HTTP, which needs only `fetch`. */

import { createConnectTransport } from "@connectrpc/connect-web";
import { Client } from "./client.js";
import type { ClientOptions } from "./connection.js";
import { ClientError } from "./errors.js";

/** `url` is the server's HTTP address. By default it is where the page came from. */
export function connect(url: string = location.origin, options: ClientOptions = {}): Client {
  if (!/^https?:\/\/[^\s/?#]+[^\s?#]*$/i.test(url)) {
    throw new ClientError(`"${url}" is not a server's HTTP address. Give http://HOST:PORT.`);
  }
  const transport = createConnectTransport({
    baseUrl: url,
    useBinaryFormat: true,
    // With the transport's `redirect: "error"`, Node 20 cannot abort a stream after a garbage
    // collection.
    fetch: (input, init) => fetch(input, { ...init, redirect: "manual" }),
  });
  return new Client({ address: url, transport, isDuplex: false }, options);
}
