/**
 * A typed client that reconnects and resumes by itself. See docs/typescript.md.
 *
 * `connect` is in `@pegboard/client/node` and `@pegboard/client/web`, and the messages and
 * services are in `@pegboard/client/v1`.
 */

export type { CallOptions, Calls, Client } from "./client.js";
export type { ClientOptions } from "./connection.js";
export { checkDeals } from "./deals.js";
export {
  ClientError,
  NoServer,
  ServerError,
  UnfairDeal,
  UntrustedCertificate,
  type Reason,
} from "./errors.js";
export type { Pledges } from "./fairness.js";
export type { StreamOptions } from "./following.js";
export type { Session, SessionOptions } from "./session.js";
export type { SpectateOptions } from "./spectating.js";
export type { Action, MatchUpdate } from "./update.js";
