/** Answering a prompt: what is asked, what to touch, and the button that sends it. */

import type { Action, MatchUpdate } from "@pegboard/client";
import { AnalysisService, PlayerKind } from "@pegboard/client/v1";
import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { nameOf, valueOf } from "../cards/deck";
import { opponentIn } from "../matches/followed";
import { isMoveWaiting, sendMove } from "../matches/mine";
import { client, useDraft, wordFailure } from "../shell";
import { isOffline, probeIfSlow } from "../shell/server";
import { of, type Scene } from "../table/scene";
import { Button } from "../ui";
import { HeldCards, NumberPad } from "./controls";
import { words } from "./words";

interface Turn {
  ask: string;
  controls: ComponentChildren;
  actions?: ComponentChildren;
}

/** The cards or points that the player has chosen so far. */
interface Draft {
  promptId?: string;
  cards?: string[];
  points?: number;
  /** A message that is shown in place of the question. */
  remark?: string;
}

/** `scene` is undefined while the table has not caught up with the prompt. */
export function useTurn(update: MatchUpdate, scene: Scene | undefined): Turn | undefined {
  const { prompt, seat, match } = update;
  const [stored, store] = useDraft<Draft>(`move.${match.id}`, {});
  const [answeredId, setAnsweredId] = useState<string>();
  const latest = useRef(stored);
  latest.current = stored;
  if (!prompt || !scene || seat === undefined) return undefined;

  const draft = stored.promptId === prompt.id ? stored : {};
  const { cards = [], points = 0 } = draft;
  const isSent = answeredId === prompt.id || isMoveWaiting(update);
  const remark = isSent && isOffline.value ? words.willBeSent : draft.remark;
  const revise = (change: Draft) =>
    store({ ...draft, remark: undefined, promptId: prompt.id, ...change });
  const fail = (error: unknown) => revise({ remark: wordFailure(error) });
  const send = (move: Action, change?: Draft) => {
    if (isSent) return;
    revise({ ...change });
    setAnsweredId(prompt.id);
    probeIfSlow(sendMove(update, move)).catch((error: unknown) => {
      setAnsweredId(undefined);
      fail(error);
    });
  };
  const sendButton = (text: string, move: Action, disabled = false) => (
    <Button
      key="send"
      kind="primary"
      disabled={disabled}
      isBusy={isSent}
      onClick={() => send(move)}
    >
      {text}
    </Button>
  );
  const hand = of(scene.hands, seat);

  const { ask } = prompt;
  switch (ask.case) {
    case "discard": {
      const isDealer = scene.dealer === seat;
      const move: Action = { case: "discard", value: { cards } };
      const toggle = (card: string) => {
        const others = cards.filter((each) => each !== card);
        if (!isSent) revise({ cards: cards.includes(card) ? others : [...others, card].slice(-2) });
      };
      const advise = async () => {
        const [myScore, opponentScore] = [seat, 1 - seat].map(
          (each) => of(scene.tracks, each).front,
        );
        const position = {
          cards: hand,
          isDealer,
          myScore,
          opponentScore,
          target: match.options?.target,
          skunkPoints: match.options?.skunkPoints,
        };
        const [best] = (await client.service(AnalysisService).rankDiscards(position)).discards;
        const advice = { promptId: prompt.id, cards: best?.discard, remark: words.advice };
        if (!isMoveWaiting(update) && latest.current === stored) store(advice);
      };
      const isPractice =
        opponentIn(update)?.kind === PlayerKind.HOUSE_BOT && !match.rated && !match.tournament;
      return {
        ask: remark ?? (isDealer ? words.discardOwn : words.discardTheirs),
        controls: (
          <HeldCards
            hand={hand}
            raised={cards}
            onPick={toggle}
            onEnter={cards.length === 2 ? () => send(move) : undefined}
          />
        ),
        actions: (
          <>
            {sendButton(words.layAway, move, cards.length !== 2)}
            {isPractice && <Button onClick={() => void advise().catch(fail)}>{words.hint}</Button>}
          </>
        ),
      };
    }
    case "play": {
      const playable = ask.value.cards;
      const play = (card: string) => {
        if (playable.includes(card)) send({ case: "play", value: { card } }, { cards: [card] });
        else revise({ remark: words.tooHigh(nameOf(card), scene.count + valueOf(card)) });
      };
      return {
        ask: remark ?? (scene.count ? words.yourPlay(scene.count) : words.yourLead),
        controls: <HeldCards hand={hand} raised={cards} playable={playable} onPick={play} />,
      };
    }
    case "claim":
    case "muggins": {
      const isClaim = ask.case === "claim";
      const value = { points };
      const move: Action = isClaim ? { case: "claim", value } : { case: "muggins", value };
      const question = isClaim
        ? scene.shown?.isCrib
          ? words.claimCrib
          : words.claimHand
        : words.anyMissed(scene.shown?.claim ?? 0);
      const answer = isClaim
        ? words.claim(points)
        : points
          ? words.callMuggins(points)
          : words.acceptClaim;
      return {
        ask: remark ?? question,
        controls: (
          <NumberPad
            key={prompt.id}
            label={question}
            most={ask.value.most}
            value={draft.points ?? (isClaim ? undefined : 0)}
            onChange={(chosen) => isSent || revise({ points: chosen })}
            onEnter={isClaim && draft.points === undefined ? undefined : () => send(move)}
          />
        ),
        // No claim is preselected, or an extra tap on "Next" would claim 0.
        actions:
          isClaim && draft.points === undefined
            ? sendButton(words.chooseClaim, move, true)
            : sendButton(answer, move),
      };
    }
    default:
      return undefined;
  }
}
