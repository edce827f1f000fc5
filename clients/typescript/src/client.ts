/** The calls that a client can make. */

import {
  isMessage,
  type DescMessage,
  type DescMethodServerStreaming,
  type DescMethodUnary,
  type DescService,
  type MessageInitShape,
  type MessageShape,
} from "@bufbuild/protobuf";
import { makeAnyClient } from "@connectrpc/connect";
import { bytesToHex } from "@noble/hashes/utils.js";
import { Connection, type ClientOptions, type Endpoint } from "./connection.js";
import { ClientError } from "./errors.js";
import { follow, type StreamOptions, type StreamRequest } from "./following.js";
import { UpdateSchema } from "./gen/pegboard/v1/match_pb.js";
import { MatchService } from "./gen/pegboard/v1/match_service_pb.js";
import type { Player } from "./gen/pegboard/v1/player_pb.js";
import { PlayerService } from "./gen/pegboard/v1/player_service_pb.js";
import { Session, type SessionOptions } from "./session.js";
import { spectate, type SpectateOptions } from "./spectating.js";
import type { MatchUpdate } from "./update.js";

export interface CallOptions {
  /** Aborts the call, which then rejects with the signal's reason. */
  signal?: AbortSignal | undefined;
  /** Set this to false to send no token, for a call that gets a new one. */
  signed?: boolean;
}

type Call<Method> =
  Method extends DescMethodUnary<infer I, infer O>
    ? (request?: MessageInitShape<I>, options?: CallOptions) => Promise<MessageShape<O>>
    : Method extends DescMethodServerStreaming<infer I, infer O>
      ? (
          request: StreamRequest<I>,
          options?: StreamOptions,
        ) => AsyncGenerator<MessageShape<O>, void>
      : never;

/** A service's RPCs as methods. Calls are repeated through an outage, and streams are reopened. */
export type Calls<Service extends DescService> = {
  [Name in keyof Service["method"]]: Call<Service["method"][Name]>;
};

/** One player's connection to one server. Calls reject with `ServerError` and `NoServer`. */
export class Client {
  readonly players: Calls<typeof PlayerService>;
  readonly matches: Calls<typeof MatchService>;
  private readonly connection: Connection;
  private readonly sessions = new Set<Session>();

  constructor(endpoint: Endpoint, options: ClientOptions = {}) {
    this.connection = new Connection(endpoint, options);
    this.players = this.service(PlayerService);
    this.matches = this.service(MatchService);
  }

  get address(): string {
    return this.connection.endpoint.address;
  }

  /** The player's token. Save it to connect as the same player later. */
  get token(): string | undefined {
    return this.connection.token;
  }

  set token(token: string | undefined) {
    this.connection.token = token;
  }

  /** The calls of any service in `@pegboard/client/v1`. */
  service<Service extends DescService>(service: Service): Calls<Service> {
    return makeAnyClient(service, (method) => {
      switch (method.methodKind) {
        case "unary":
          return (request: object = {}, options: CallOptions = {}) =>
            this.call(method, request, options);
        case "server_streaming":
          return (request: StreamRequest<DescMessage>, options: StreamOptions = {}) =>
            follow(this.connection, method, request, options);
        default:
          return null; // The only bidirectional RPC is used through `play`.
      }
    }) as Calls<Service>;
  }

  /** Become a new player, whose token this client uses from now on. */
  async signUp(name: string, { isBot = false, signUpCode = "" } = {}): Promise<Player> {
    const request = { name, isBot, signUpCode };
    const { player, token } = await this.players.signUp(request, { signed: false });
    this.token = token;
    return player as Player;
  }

  /** Opens your stream of updates, which starts with the state of each unfinished match. */
  play(options: SessionOptions = {}): Session {
    const session: Session = new Session(this.connection, options, () => {
      this.sessions.delete(session);
    });
    this.sessions.add(session);
    return session;
  }

  /** Yields a match's updates until it ends. Throws `UnfairDeal` if a game fails its check. */
  spectate(matchId: string, options: SpectateOptions = {}): AsyncGenerator<MatchUpdate, void> {
    return spectate(this.connection, matchId, options);
  }

  /** End every call, stream and session. */
  close(): void {
    this.connection.closing.abort(new ClientError("The client is closed."));
    this.connection.endpoint.disconnect?.();
  }

  private async call(method: DescMethodUnary, request: object, options: CallOptions) {
    // A request id lets the server recognise a retry, so that nothing is created twice.
    if ("requestId" in method.input.field && !("requestId" in request && request.requestId)) {
      request = { ...request, requestId: bytesToHex(crypto.getRandomValues(new Uint8Array(16))) };
    }
    const response = await this.connection.call(method, { ...request }, options);
    const update = "update" in response ? response.update : undefined;
    if (isMessage(update, UpdateSchema) && update.seat !== undefined) {
      // Tell the sessions about the match, so that one that is reconnecting does not miss it.
      const { match } = update;
      if (match && !match.result) this.sessions.forEach((session) => session.expect(match.id));
    }
    return response;
  }
}
