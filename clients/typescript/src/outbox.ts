/** Getting actions to the server, through any number of lost connections. */

import type { Connection } from "./connection.js";
import { fromMessage, willPass } from "./errors.js";
import { PlayService, type ActRequest, type Answer } from "./gen/pegboard/v1/play_service_pb.js";
import { Bell } from "./waiting.js";

const RESEND_MILLISECONDS = 250;
const ACTIONS_IN_A_MESSAGE = 500; // well under the server's limit on a message

/** Each action is a call of `Act`. Those for one match go in order. */
export class CallOutbox {
  private readonly latest = new Map<string, Promise<unknown>>();

  constructor(
    private readonly connection: Connection,
    private readonly signal: AbortSignal,
  ) {}

  async post(request: ActRequest): Promise<number> {
    const send = () =>
      this.connection.call(PlayService.method.act, request, { signal: this.signal });
    const call = this.latest.get(request.matchId)?.then(send, send) ?? send();
    this.latest.set(request.matchId, call);
    try {
      return (await call).eventNumber;
    } finally {
      if (this.latest.get(request.matchId) === call) this.latest.delete(request.matchId);
    }
  }
}

interface Letter {
  request: ActRequest;
  resolve(eventNumber: number): void;
  reject(error: unknown): void;
}

/** Actions go on the `Play` stream, and again on each new one until they are answered. */
export class StreamOutbox {
  private unanswered: Letter[] = [];
  private unsent: Letter[] = [];
  private readonly bell = new Bell();

  constructor(signal: AbortSignal) {
    signal.addEventListener("abort", () => {
      for (const letter of this.unanswered.splice(0)) letter.reject(signal.reason);
    });
  }

  post(request: ActRequest): Promise<number> {
    return new Promise((resolve, reject) => {
      const letter = { request, resolve, reject };
      this.unanswered.push(letter);
      this.queue(letter);
    });
  }

  /** What to write to one stream, until it has ended. */
  async *batches(ended: AbortSignal): AsyncGenerator<ActRequest[], void> {
    ended.addEventListener("abort", this.bell.ring);
    if (!ended.aborted) this.unsent = [...this.unanswered];
    while (!ended.aborted) {
      const batch = this.unsent.splice(0, ACTIONS_IN_A_MESSAGE);
      if (batch.length > 0) {
        yield batch.map((letter) => letter.request);
      } else {
        await this.bell.heard();
        await new Promise(setImmediate); // so that the answers to one batch go as one
      }
    }
  }

  /** False if the answer is to no action of ours. */
  settle({ matchId, promptId, outcome }: Answer): boolean {
    const place = this.unanswered.findIndex(
      ({ request }) => request.matchId === matchId && request.promptId === promptId,
    );
    const [letter] = place < 0 ? [] : this.unanswered.splice(place, 1);
    if (!letter) return false;
    if (outcome.case !== "refused") {
      letter.resolve(outcome.value?.eventNumber ?? 0);
      return true;
    }
    const error = fromMessage(outcome.value);
    if (willPass(error)) {
      this.unanswered.push(letter);
      setTimeout(() => this.queue(letter), RESEND_MILLISECONDS);
    } else {
      letter.reject(error);
    }
    return true;
  }

  private queue(letter: Letter): void {
    if (!this.unanswered.includes(letter)) return;
    this.unsent.push(letter);
    this.bell.ring();
  }
}
