/** What a call can throw. Each error's message is a sentence that a person can act on. */

import { Code, ConnectError } from "@connectrpc/connect";
import { ErrorReason, ErrorSchema, type Error as Refusal } from "./gen/pegboard/v1/error_pb.js";

/** A name from error.proto without its prefix, such as "NAME_TAKEN". */
export type Reason = keyof typeof ErrorReason;

/** Any error of this package. */
export class ClientError extends Error {
  override name = "ClientError";
}

/** No server answered, for as long as the client was willing to wait. */
export class NoServer extends ClientError {
  override name = "NoServer";
}

/** Something answered, but could not prove that it is the server. Nothing was sent to it. */
export class UntrustedCertificate extends NoServer {
  override name = "UntrustedCertificate";
}

/** The server refused, and nothing has changed. */
export class ServerError extends ClientError {
  override name = "ServerError";

  constructor(
    readonly reason: Reason,
    message: string,
    /** The values in the message, so that you can write your own in any language. */
    readonly facts: Readonly<Record<string, string>> = {},
  ) {
    super(message);
  }
}

/** The cards were not the ones that the server committed to. */
export class UnfairDeal extends ClientError {
  override name = "UnfairDeal";

  constructor(
    message: string,
    readonly matchId = "",
  ) {
    super(message);
  }
}

const TRANSIENT: readonly Reason[] = [
  "STORE_UNAVAILABLE",
  "SHUTTING_DOWN",
  "READER_TOO_SLOW",
  "RATE_LIMITED",
];

/** Whether the error is temporary, so that the same call may succeed later. */
export function isTransient(error: unknown): boolean {
  if (error instanceof ServerError) return TRANSIENT.includes(error.reason);
  return error instanceof NoServer && !(error instanceof UntrustedCertificate);
}

/** How many seconds the server asked us to wait before retrying, or 0. */
export function retrySeconds(error: unknown): number {
  const asked = error instanceof ServerError ? Number(error.facts.retry_seconds) : 0;
  return asked > 0 ? asked : 0;
}

export function noServer(address: string, options?: ErrorOptions): NoServer {
  const sentence = `No server answers at ${address}. Start one with \`pegboard-server\`.`;
  return new NoServer(sentence, options);
}

export function fromMessage(refusal: Refusal): ServerError {
  const reason = refusal.reason in ErrorReason ? ErrorReason[refusal.reason] : "UNSPECIFIED";
  return new ServerError(reason as Reason, refusal.message, refusal.facts);
}

export function fromCall(cause: unknown, address: string): ClientError {
  if (cause instanceof ClientError) return cause;
  const error = ConnectError.from(cause);
  const [refusal] = error.findDetails(ErrorSchema);
  if (refusal) return fromMessage(refusal);
  switch (error.code) {
    case Code.Unimplemented: {
      const sentence = `What answers at ${address} is not Pegboard, or is too old for this call.`;
      return new ServerError("UNSPECIFIED", sentence);
    }
    case Code.ResourceExhausted:
      return new ServerError("MESSAGE_TOO_LARGE", `The message is too large: ${error.rawMessage}`);
    case Code.Unauthenticated:
    case Code.PermissionDenied:
      return new ServerError("UNSPECIFIED", `${address} answered: ${error.rawMessage}`);
    default:
      // A lost connection can be reported with almost any code, depending on when it was lost.
      return certificateError(cause, address) ?? noServer(address, { cause });
  }
}

const CERTIFICATE_ERRORS = [
  [/^CERT_(HAS_EXPIRED|NOT_YET_VALID)$/, "has expired, or this machine's clock is wrong"],
  [/^ERR_TLS_CERT_ALTNAME/, "is for another name. Use the name that it was made for"],
  [
    /SELF_SIGNED|^UNABLE_TO_(VERIFY|GET_ISSUER)|^CERT_/,
    "is not trusted. If its authority is a private one, set SSL_CERT_FILE to that certificate",
  ],
] as const;

/** Recognises a certificate error by Node's codes. A browser does not say why a request failed. */
function certificateError(cause: unknown, address: string): UntrustedCertificate | undefined {
  for (let error = cause; error instanceof Error; error = error.cause) {
    const code = "code" in error ? String(error.code) : "";
    const [, problem] = CERTIFICATE_ERRORS.find(([codes]) => codes.test(code)) ?? [];
    if (problem) {
      return new UntrustedCertificate(`The certificate of ${address} ${problem}.`, { cause });
    }
  }
  return undefined;
}
