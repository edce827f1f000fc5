/** A player's stream: all of their matches, through any number of lost connections. */

import { checked, Retries, type Connection } from "./connection.js";
import { ClientError, fromMessage, noServer, UnfairDeal, type ServerError } from "./errors.js";
import { DealChecker, type FairnessOptions } from "./fairness.js";
import { only, type StreamOptions } from "./following.js";
import type { News } from "./gen/pegboard/v1/news_pb.js";
import {
  ActRequestSchema,
  PlayService,
  type ActRequest,
  type Notice,
} from "./gen/pegboard/v1/play_service_pb.js";
import { CallSender, StreamSender } from "./senders.js";
import { updateIn, type Action, type MatchUpdate } from "./update.js";
import { Notifier, linked, type Linked } from "./waiting.js";

const ENDED_REMEMBERED = 1000;
const NEED_NO_PROMPT = ["decline", "resignGame", "resignMatch"];

export interface SessionOptions extends StreamOptions, FairnessOptions {
  /** The ids of matches that should come with every event since their start. */
  resume?: Iterable<string> | undefined;
  /** Called for an unfair deal, or a match that cannot be followed. Without it, reading throws. */
  onError?: ((error: UnfairDeal | ServerError) => void) | undefined;
  /** Called with your news, at the start and after each change. */
  onNews?: ((news: News) => void) | undefined;
}

interface MatchState {
  checker: DealChecker;
  resumePoint: string;
  /** The id of the prompt in the latest update. */
  promptId?: string | undefined;
  answered?: { promptId: string; request: ActRequest; isAccepted: boolean } | undefined;
}

/** Get one from `Client.play`, and read it with `for await`. Leaving the loop closes it. */
export class Session implements AsyncIterableIterator<MatchUpdate> {
  private readonly matches = new Map<string, MatchState>();
  private readonly ended: string[] = [];
  private readonly received: (MatchUpdate | UnfairDeal | ServerError)[] = [];
  private readonly changed = new Notifier();
  private readonly stop: Linked;
  private readonly sender: CallSender | StreamSender;
  private stream: Linked | undefined;
  private failure: Error | undefined;
  private isConnected = false;

  constructor(
    private readonly connection: Connection,
    private readonly options: SessionOptions,
    onClose: () => void,
  ) {
    this.stop = linked(connection.closing.signal, options.signal);
    const { signal } = this.stop;
    signal.addEventListener("abort", this.changed.notify);
    this.sender = connection.endpoint.isDuplex
      ? new StreamSender(signal)
      : new CallSender(connection, signal);
    for (const matchId of options.resume ?? []) this.expect(matchId);
    void this.stayConnected().finally(onClose);
  }

  [Symbol.asyncIterator](): this {
    return this;
  }

  /** The next update. It has no prompt if you have answered that one already. */
  async next(): Promise<IteratorResult<MatchUpdate, undefined>> {
    for (;;) {
      if (this.stop.signal.aborted && !this.failure) return { done: true, value: undefined };
      const item = this.received.shift();
      if (item instanceof Error) {
        if (!this.options.onError) throw item;
        this.options.onError(item);
      } else if (item) {
        return { done: false, value: this.withoutAnsweredPrompt(item) };
      } else if (this.failure) {
        throw this.failure;
      } else {
        await this.changed.wait();
      }
    }
  }

  return(): Promise<IteratorResult<MatchUpdate, undefined>> {
    this.close();
    return Promise.resolve({ done: true, value: undefined });
  }

  close(): void {
    this.stop.abort(new ClientError("The session is closed."));
  }

  /** Open a new stream now, as when a phone wakes and the old one may be dead. */
  reconnect(): void {
    this.stream?.abort();
  }

  /**
   * Answer the update's prompt, or decline or resign its match. `ready` gets fresh randomness.
   *
   * Gives the number of the first event that it caused, or rejects with a `ServerError`.
   */
  async act(update: MatchUpdate, action: Action): Promise<number> {
    this.stop.signal.throwIfAborted();
    const { match, prompt, seat } = update;
    const state = this.expect(match.id);
    let randomness: Uint8Array | undefined;
    if (action.case === "ready") {
      state?.checker.pledgeCommitment(match);
      randomness = action.value.randomness ?? crypto.getRandomValues(new Uint8Array(16));
      action = { case: "ready", value: { randomness } };
    }
    const promptId = NEED_NO_PROMPT.includes(action.case) ? "" : (prompt?.id ?? "");
    const fields = { matchId: match.id, promptId, action: { kind: action } };
    const request = checked(ActRequestSchema, fields);
    const answered = { promptId: prompt?.id ?? "", request, isAccepted: false };
    // If a prompt is answered twice, the first answer is the one that counts.
    if (state && prompt && state.answered?.promptId !== prompt.id) {
      state.answered = answered;
    }

    try {
      const eventNumber = await this.sender.send(request);
      answered.isAccepted = true;
      if (randomness && seat !== undefined && !match.seeded) {
        const sent = randomness;
        this.checking(() => this.matches.get(match.id)?.checker.pledgeRandomness(seat, sent));
      }
      return eventNumber;
    } catch (error) {
      if (state?.answered === answered) state.answered = undefined;
      throw error;
    }
  }

  /** Resume this match on every new stream, until it ends. @internal */
  expect(matchId: string): MatchState | undefined {
    if (!this.matches.has(matchId) && !this.ended.includes(matchId)) {
      const checker = new DealChecker(matchId, this.options);
      this.matches.set(matchId, { checker, resumePoint: "" });
    }
    return this.matches.get(matchId);
  }

  private withoutAnsweredPrompt(update: MatchUpdate): MatchUpdate {
    const state = this.matches.get(update.match.id);
    const answered = state?.answered;
    if (!update.prompt || (state && update.prompt.id !== answered?.promptId)) return update;
    if (state) this.resendAnswerIfStillAsked(state);
    return { ...update, prompt: undefined };
  }

  /**
   * If the latest update still has the prompt, either it was sent before our answer arrived, or a
   * failover lost the answer. Resending is harmless in the first case, and fixes the second.
   */
  private resendAnswerIfStillAsked(state: MatchState): void {
    const { answered } = state;
    if (!answered?.isAccepted || answered.promptId !== state.promptId) return;
    this.sender.send(answered.request).catch(() => {
      if (state.answered === answered) state.answered = undefined;
    });
  }

  private async stayConnected(): Promise<void> {
    const retries = new Retries(this.connection);
    try {
      for (;;) {
        let error: unknown = noServer(this.connection.endpoint.address);
        this.stream = linked(this.stop.signal);
        try {
          for await (const { notices } of this.open(this.stream.signal)) {
            retries.reset();
            this.setConnected(true);
            for (const notice of notices) this.take(notice);
            this.changed.notify();
          }
        } catch (cause) {
          error = cause;
        }
        this.stream.release();
        this.setConnected(false);
        this.stop.signal.throwIfAborted();
        if (!this.stream.signal.aborted) await retries.wait(error, this.stop.signal);
      }
    } catch (failure) {
      if (!this.stop.signal.aborted) this.failure = failure as Error;
      this.stop.abort(failure);
      this.stop.release();
    }
  }

  private open(signal: AbortSignal): AsyncIterable<{ notices: Notice[] }> {
    const { connection, sender } = this;
    const resume = Array.from(this.matches, ([matchId, { resumePoint }]) => ({
      matchId,
      resumePoint,
    }));
    const first = { resume, withNews: this.options.onNews !== undefined };
    if (sender instanceof CallSender) {
      return connection.stream(PlayService.method.watch, () => only(first), signal);
    }
    const requests = async function* (ended: AbortSignal) {
      yield first;
      for await (const actions of sender.batches(ended)) yield { actions };
    };
    return connection.stream(PlayService.method.play, requests, signal);
  }

  private take(notice: Notice): void {
    const update = updateIn(notice);
    if (update) this.takeUpdate(update);
    if (notice.kind.case === "news") this.options.onNews?.(notice.kind.value);
    // If a failover lost an answer before any update showed it, no update will ask again.
    if (notice.kind.case === "heartbeat") {
      for (const state of this.matches.values()) this.resendAnswerIfStillAsked(state);
    }
    if (notice.kind.case !== "answer") return;
    const answer = notice.kind.value;
    if (this.sender instanceof StreamSender && this.sender.settle(answer)) return;
    // A refusal with a prompt id only answers an action that was sent twice, so it is ignored.
    if (answer.outcome.case === "refused" && !answer.promptId) {
      this.matches.delete(answer.matchId);
      this.received.push(fromMessage(answer.outcome.value));
    }
  }

  private takeUpdate(update: MatchUpdate): void {
    const { match } = update;
    // A match that had ended can be unfinished again, if the store lost its last writes.
    const place = match.result || this.matches.has(match.id) ? -1 : this.ended.indexOf(match.id);
    if (place >= 0) this.ended.splice(place, 1);
    const state = this.expect(match.id);
    if (!state) return;
    state.resumePoint = update.resumePoint;
    state.promptId = update.prompt?.id;
    this.received.push(update);
    if (match.result) {
      this.matches.delete(match.id);
      if (this.ended.push(match.id) > ENDED_REMEMBERED) this.ended.shift();
    }
    this.checking(() => state.checker.see(update, match));
  }

  private checking(check: () => void): void {
    try {
      check();
    } catch (fault) {
      if (!(fault instanceof UnfairDeal)) throw fault;
      this.received.push(fault);
      this.changed.notify();
    }
  }

  private setConnected(isConnected: boolean): void {
    if (isConnected === this.isConnected || this.stop.signal.aborted) return;
    this.isConnected = isConnected;
    this.options.onConnection?.(isConnected);
  }
}
