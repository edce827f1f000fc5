/** Every stream is opened here, so that tabs share connections and a phone reconnects on waking. */

import type { StreamOptions } from "@pegboard/client";
import { useEffect, useState } from "preact/hooks";
import { recheckIdentityAfter, me } from "./identity";
import { isRefusal, lostStreams, noteDelay, probeIfSlow } from "./server";
import { publishRequests, requestStream, type StreamRequest } from "./tabs";

const ASLEEP_MS = 10_000;
const LIMIT_RETRY_SECONDS = 5;

/**
 * Opens a stream with these options and reads it to its end. It is called again for each reopening.
 */
export type Reader = (options: StreamOptions & { signal: AbortSignal }) => Promise<void>;

const streams = new Set<Stream>();

export class Stream {
  private running: AbortController | undefined;
  private readonly request: StreamRequest;
  private readonly cancelRequest: () => void;

  constructor(
    private readonly read: Reader,
    private readonly onFailure: (error: unknown) => void,
    isOnScreen = true,
  ) {
    this.request = { isOnScreen, allow: (isAllowed) => this.allow(isAllowed) };
    streams.add(this);
    this.cancelRequest = requestStream(this.request);
  }

  setOnScreen(isOnScreen: boolean): void {
    this.request.isOnScreen = isOnScreen;
    publishRequests();
  }

  reopen(): void {
    this.allow(false);
    publishRequests();
  }

  close(): void {
    streams.delete(this);
    this.cancelRequest();
  }

  private allow(isAllowed: boolean): void {
    if (!isAllowed) {
      this.running?.abort();
      this.running = undefined;
    } else if (!this.running) {
      this.running = new AbortController();
      void this.run(this.running.signal);
    }
  }

  private async run(signal: AbortSignal): Promise<void> {
    let isLost = false;
    let settle: (value?: unknown) => void;
    const onConnection = (isConnected: boolean) => {
      settle();
      lostStreams.value += Number(!isConnected) - Number(isLost);
      isLost = !isConnected;
    };
    void probeIfSlow(new Promise((resolve) => (settle = resolve)));
    try {
      await Promise.resolve(); // Let a change of player reach the client's token first.
      await this.read({ signal, onConnection }).finally(() => onConnection(true));
    } catch (error) {
      if (signal.aborted) return;
      if (isRefusal(error, "LIMIT_REACHED")) {
        noteDelay(error, LIMIT_RETRY_SECONDS);
        setTimeout(() => signal.aborted || this.reopen(), LIMIT_RETRY_SECONDS * 1000);
        return;
      }
      recheckIdentityAfter(error);
      this.onFailure(error);
    }
    if (!signal.aborted) this.close();
  }
}

/**
 * Keeps a stream open while the component is shown, and gives the error that ended it, if any.
 * It starts afresh when `inputs` or the player change, and when the tab wakes.
 *
 *     const error = useStream(async (options) => {
 *       for await (const { kind } of tournaments.watchTournament({ tournament }, options)) ...
 *     }, [tournament]);
 */
export function useStream(read: Reader, inputs: unknown[]): unknown {
  const [error, setError] = useState<unknown>();
  useEffect(() => {
    setError(undefined);
    const stream = new Stream(read, setError);
    return () => stream.close();
  }, [...inputs, me.value?.token]);
  return error;
}

// After a phone has slept, its connections are often dead without reporting an error.
let hiddenAt = Infinity;
const reopenAll = () => streams.forEach((stream) => stream.reopen());
addEventListener("online", reopenAll);
document.addEventListener("visibilitychange", () => {
  if (!document.hidden && Date.now() - hiddenAt > ASLEEP_MS) reopenAll();
  hiddenAt = document.hidden ? Date.now() : Infinity;
});
