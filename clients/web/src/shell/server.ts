/** The connection that every screen shares. Its calls are retried through any outage. */

import { ServerError, type Reason } from "@pegboard/client";
import { SignUpMode } from "@pegboard/client/v1";
import { connect } from "@pegboard/client/web";
import { computed, effect, signal } from "@preact/signals";
import { language } from "./language";
import { when } from "./when";

const SLOW_MS = 2500;
const PROBE_MS = 8000;
const DELAY_NOTICE_SECONDS = 2;
const LOOPBACK = /^(localhost|.*\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;

// The URL keeps its path, because a proxy may serve the server under one.
const serverUrl = new URL(".", location.href).href.replace(/\/$/, "");

export const client = connect(serverUrl, {
  patience: Infinity,
  waitForServer: true,
  onWait: noteDelay,
  language: () => language.peek(),
});
/** How many streams are reconnecting. A server may answer calls and still be without its store. */
export const lostStreams = signal(0);
const isUnreachable = signal(false);
export const isOffline = computed(() => isUnreachable.value || lostStreams.value > 0);

/** Why a server that does answer is keeping a call or a stream waiting. */
export const delayCause = signal<ServerError | undefined>(undefined);
let delayTimer: number | undefined;

interface ServerInfo {
  publicUrl: string;
  localUrl: string;
  signUp: SignUpMode;
  isPrivate?: boolean;
}

const serverInfo = signal<ServerInfo>({ publicUrl: "", localUrl: "", signUp: SignUpMode.OPEN });
/** Whether results are shown only to players. Undefined until the server has answered. */
export const isPrivate = computed(() => serverInfo.value.isPrivate);
export const signUpMode = computed(() => serverInfo.value.signUp);
const clientWithoutRetries = connect(serverUrl, { patience: 0 });
const isProbing = signal(false);

/** A client for a player other than the present one. */
export function clientFor(token: string) {
  return connect(serverUrl, { token });
}

export function isRefusal(error: unknown, ...reasons: Reason[]): error is ServerError {
  return error instanceof ServerError && reasons.includes(error.reason);
}

export function noteDelay(cause: unknown, seconds = 0): void {
  if (!isRefusal(cause, "RATE_LIMITED", "LIMIT_REACHED", "STORE_UNAVAILABLE")) return;
  delayCause.value = cause;
  clearTimeout(delayTimer);
  const lasts = Number(cause.facts.retry_seconds ?? seconds) + DELAY_NOTICE_SECONDS;
  delayTimer = window.setTimeout(() => (delayCause.value = undefined), lasts * 1000);
}

/**
 * Polls the server until it answers. After the first failure, the page shows that it is offline.
 */
export async function probe(): Promise<void> {
  if (isProbing.peek()) return;
  isProbing.value = true;
  for (;;) {
    const timeout = new AbortController();
    const timer = setTimeout(() => timeout.abort(), PROBE_MS);
    try {
      serverInfo.value = await clientWithoutRetries.players.getServer(
        {},
        { signal: timeout.signal },
      );
      break;
    } catch (error) {
      noteDelay(error);
      isUnreachable.value = true;
      await new Promise((resolve) => setTimeout(resolve, 1000));
    } finally {
      clearTimeout(timer);
    }
  }
  isProbing.value = isUnreachable.value = false;
}

/** Resolves once the server has answered a probe and no stream is lost. Rejects if aborted. */
export async function waitForServer(abort: AbortSignal): Promise<void> {
  abort.throwIfAborted();
  void probe();
  let dispose = (): void => undefined;
  await new Promise<unknown>((resolve) => {
    abort.addEventListener("abort", resolve, { once: true });
    dispose = effect(() => {
      if (!isProbing.value && !isOffline.value) resolve(undefined);
    });
  });
  dispose();
  abort.throwIfAborted();
}

/** Waits for an answer, and probes the server meanwhile if it is slow. */
export async function probeIfSlow<T>(answer: Promise<T>): Promise<T> {
  const timer = setInterval(() => void probe(), SLOW_MS);
  try {
    return await answer;
  } finally {
    clearInterval(timer);
  }
}

/** Turns an `href` into a link for somebody else. It reads signals, so call it while rendering. */
export function linkForOthers(to: string): string {
  const { publicUrl, localUrl } = serverInfo.value;
  return `${publicUrl || (LOOPBACK.test(location.hostname) && localUrl) || serverUrl}/${to}`;
}

export function worksOnlyHere(link: string): boolean {
  return LOOPBACK.test(new URL(link).hostname);
}

// A probe that is under way may have been answered just before the network went.
addEventListener("offline", () => void when(() => !isProbing.value).then(probe));
void probe();
