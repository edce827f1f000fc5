/** The connection to one server, which adds the token, retries calls and detects dead streams. */

import {
  create,
  isMessage,
  toBinary,
  type DescMessage,
  type DescMethodStreaming,
  type DescMethodUnary,
  type MessageInitShape,
  type MessageShape,
} from "@bufbuild/protobuf";
import type { Transport } from "@connectrpc/connect";
import { ClientError, fromCall, NoServer, retrySeconds, isTransient } from "./errors.js";
import { HeartbeatSchema } from "./gen/pegboard/v1/play_service_pb.js";
import { linked, pause } from "./waiting.js";

const CALL_SECONDS = 30;

/** A server's address, with the gRPC or HTTP transport that reaches it. `connect` makes it. */
export interface Endpoint {
  readonly address: string;
  readonly transport: Transport;
  /** Whether it can stream both ways at once, as `Play` does. */
  readonly isDuplex: boolean;
  /** Drop the connection, so that the next call makes a new one. */
  disconnect?(): void;
}

export interface ClientOptions {
  token?: string | undefined;
  /** For how many seconds to wait out an outage or a rate limit: 120 by default, or `Infinity`. */
  patience?: number;
  /** Wait even for a server that has never answered. By default that is a wrong address. */
  waitForServer?: boolean;
  /** Called with the cause each time a call or a stream waits to try again. */
  onWait?: (cause: unknown) => void;
  /** Gives the language of a tournament's notes and refusals, such as "hr". It is asked each time. */
  language?: () => string;
}

export class Connection {
  token: string | undefined;
  readonly patience: number;
  readonly onWait: ClientOptions["onWait"];
  private readonly language: ClientOptions["language"];
  hasAnswered: boolean;
  readonly closing = new AbortController();

  constructor(
    readonly endpoint: Endpoint,
    options: ClientOptions,
  ) {
    this.token = options.token;
    this.patience = options.patience ?? 120;
    this.onWait = options.onWait;
    this.language = options.language;
    this.hasAnswered = options.waitForServer ?? false;
  }

  /** Every RPC is safe to repeat, so this repeats it through an outage. */
  async call<I extends DescMessage, O extends DescMessage>(
    method: DescMethodUnary<I, O>,
    request: MessageInitShape<I>,
    { signal, signed = true }: { signal?: AbortSignal | undefined; signed?: boolean } = {},
  ): Promise<MessageShape<O>> {
    const message = checked(method.input, request);
    const retries = new Retries(this);
    const stop = linked(this.closing.signal, signal);
    try {
      for (;;) {
        stop.signal.throwIfAborted();
        try {
          const headers = signed ? this.headers() : {};
          const { transport } = this.endpoint;
          const timeout = CALL_SECONDS * 1000;
          const response = await transport.unary(method, stop.signal, timeout, headers, message);
          this.hasAnswered = true;
          return response.message;
        } catch (error) {
          await retries.wait(fromCall(error, this.endpoint.address), stop.signal);
        }
      }
    } finally {
      stop.release();
    }
  }

  /** Yields one stream's messages. Throws `ClientError` if it fails or its heartbeats stop. */
  async *stream<I extends DescMessage, O extends DescMessage>(
    method: DescMethodStreaming<I, O>,
    requests: (ended: AbortSignal) => AsyncIterable<MessageInitShape<I>>,
    signal: AbortSignal,
  ): AsyncGenerator<MessageShape<O>, void> {
    const stop = linked(signal);
    const giveUp = () => {
      stop.abort();
      this.endpoint.disconnect?.();
    };
    let timer: ReturnType<typeof setTimeout> | undefined = setTimeout(giveUp, CALL_SECONDS * 1000);
    let interval: number | undefined;
    try {
      const [{ transport }, headers] = [this.endpoint, this.headers()];
      const input = requests(stop.signal);
      const responses = await transport.stream(method, stop.signal, undefined, headers, input);
      for await (const response of responses.message) {
        // The time that our caller takes does not count as the server's silence.
        clearTimeout(timer);
        this.hasAnswered = true;
        interval ??= heartbeatIn(response);
        yield response;
        stop.signal.throwIfAborted();
        if (interval) timer = setTimeout(giveUp, 3 * interval * 1000);
      }
    } catch (error) {
      throw fromCall(error, this.endpoint.address);
    } finally {
      clearTimeout(timer);
      stop.abort();
      stop.release();
    }
  }

  private headers(): Record<string, string> {
    const headers: Record<string, string> = {};
    if (this.language) headers["accept-language"] = this.language();
    if (!this.token) return headers;
    if (!/^[ -~]+$/.test(this.token)) {
      throw new ClientError("That is not a token: it has characters that no token has.");
    }
    return { ...headers, authorization: `Bearer ${this.token}` };
  }
}

/** The backoff between attempts during one outage. */
export class Retries {
  private since: number | undefined;
  private seconds = 0.05;

  constructor(private readonly connection: Connection) {}

  reset(): void {
    this.since = undefined;
    this.seconds = 0.05;
  }

  /** Waits before a retry. Throws the error if it is permanent, or if `patience` would run out. */
  async wait(error: unknown, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    const { connection } = this;
    connection.hasAnswered ||= isTransient(error) && !(error instanceof NoServer);
    this.since ??= performance.now();
    const asked = retrySeconds(error);
    const mayRetry = (performance.now() - this.since) / 1000 + asked < connection.patience;
    if (!(isTransient(error) && connection.hasAnswered && mayRetry)) throw error;
    connection.onWait?.(error);
    const spread = 0.5 + Math.random() / 2; // Jitter keeps clients from all retrying at once.
    await pause(asked + this.seconds * spread, signal);
    this.seconds = Math.min(2 * this.seconds, 1);
  }
}

/** Validates a request, because the transport would report an encoding error as an outage. */
export function checked<I extends DescMessage>(schema: I, request: MessageInitShape<I>) {
  try {
    const message = create(schema, request);
    toBinary(schema, message);
    return message;
  } catch (cause) {
    throw new ClientError(`That is not a ${schema.name}. ${String(cause)}`, { cause });
  }
}

/** The interval of a `Heartbeat` anywhere in a response, whichever service it is from. */
function heartbeatIn(value: unknown): number | undefined {
  if (isMessage(value, HeartbeatSchema)) return value.intervalSeconds;
  if (typeof value !== "object" || value === null || value instanceof Uint8Array) return undefined;
  for (const part of Object.values(value)) {
    const interval = heartbeatIn(part);
    if (interval) return interval;
  }
  return undefined;
}
