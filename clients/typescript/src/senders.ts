/** Getting actions to the server, through any number of lost connections. */

import type { Connection } from "./connection.js";
import { fromMessage, isTransient } from "./errors.js";
import { PlayService, type ActRequest, type Answer } from "./gen/pegboard/v1/play_service_pb.js";
import { Notifier } from "./waiting.js";

const RESEND_MILLISECONDS = 250;
const ACTIONS_IN_A_MESSAGE = 500; // This keeps a message well under the server's size limit.

/** Sends each action as a call of `Act`. The actions of one match are sent in order. */
export class CallSender {
  private readonly latest = new Map<string, Promise<unknown>>();

  constructor(
    private readonly connection: Connection,
    private readonly signal: AbortSignal,
  ) {}

  async send(request: ActRequest): Promise<number> {
    const attempt = () =>
      this.connection.call(PlayService.method.act, request, { signal: this.signal });
    const call = this.latest.get(request.matchId)?.then(attempt, attempt) ?? attempt();
    this.latest.set(request.matchId, call);
    try {
      return (await call).eventNumber;
    } finally {
      if (this.latest.get(request.matchId) === call) this.latest.delete(request.matchId);
    }
  }
}

interface PendingAction {
  request: ActRequest;
  resolve(eventNumber: number): void;
  reject(error: unknown): void;
}

/** Sends actions on the `Play` stream, and again on each new stream until they are answered. */
export class StreamSender {
  private unanswered: PendingAction[] = [];
  private unsent: PendingAction[] = [];
  private readonly changed = new Notifier();

  constructor(signal: AbortSignal) {
    signal.addEventListener("abort", () => {
      for (const pending of this.unanswered.splice(0)) pending.reject(signal.reason);
    });
  }

  send(request: ActRequest): Promise<number> {
    return new Promise((resolve, reject) => {
      const pending = { request, resolve, reject };
      this.unanswered.push(pending);
      this.queue(pending);
    });
  }

  /** Yields the batches to write to one stream, until it has ended. */
  async *batches(ended: AbortSignal): AsyncGenerator<ActRequest[], void> {
    ended.addEventListener("abort", this.changed.notify);
    if (!ended.aborted) this.unsent = [...this.unanswered];
    while (!ended.aborted) {
      const batch = this.unsent.splice(0, ACTIONS_IN_A_MESSAGE);
      if (batch.length > 0) {
        yield batch.map((pending) => pending.request);
      } else {
        await this.changed.wait();
        // Let the answers to one batch of updates be sent together.
        await new Promise(setImmediate);
      }
    }
  }

  /** Resolves or rejects the action that was answered. Returns false if there is no such action. */
  settle({ matchId, promptId, outcome }: Answer): boolean {
    const place = this.unanswered.findIndex(
      ({ request }) => request.matchId === matchId && request.promptId === promptId,
    );
    const [pending] = place < 0 ? [] : this.unanswered.splice(place, 1);
    if (!pending) return false;
    if (outcome.case !== "refused") {
      pending.resolve(outcome.value?.eventNumber ?? 0);
      return true;
    }
    const error = fromMessage(outcome.value);
    if (isTransient(error)) {
      this.unanswered.push(pending);
      setTimeout(() => this.queue(pending), RESEND_MILLISECONDS);
    } else {
      pending.reject(error);
    }
    return true;
  }

  private queue(pending: PendingAction): void {
    if (!this.unanswered.includes(pending)) return;
    this.unsent.push(pending);
    this.changed.notify();
  }
}
