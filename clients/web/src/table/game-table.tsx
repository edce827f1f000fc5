/** Draws one step of a game, for a player, a spectator or a replay. */

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { phrasesOf } from "../cards/call";
import { Card, highlightOf } from "../cards/card";
import { Phrases, Spread } from "../cards/count";
import { FACE_DOWN } from "../cards/deck";
import type { Step } from "./steps";
import { Board, PegMark } from "./board";
import { PlayerInfo } from "./player-info";
import { EMPTY_TABLE, of, type BySeat, type Scene } from "./scene";
import { HistoryLine } from "./history";
import { words } from "./words";
import "./game-table.css";

interface Props {
  step: Step | undefined;
  names: BySeat<string>;
  target: number;
  /** The seat at the bottom. */
  near: number;
  /** What to show under a player's name. */
  badge?: (seat: number) => ComponentChildren;
  /** The text that tells the player what to do now. */
  guidance?: ComponentChildren;
  /** Shown in place of the near player's hand. */
  controls?: ComponentChildren;
  actions?: ComponentChildren;
  /** Shown in place of all the cards, when the game has ended. */
  ending?: ComponentChildren;
}

export function GameTable({ step, names, target, near, badge, ...slots }: Props) {
  const scene = step?.scene ?? EMPTY_TABLE;
  const [choice, setChoice] = useState<{ step?: Step; place?: number }>({});
  const chosen = choice.step === step ? choice.place : undefined;
  const counted = scene.shown?.counted;
  const phrases = phrasesOf(counted?.combinations ?? []);
  const lit = phrases[chosen ?? -1]?.cards ?? step?.lit ?? [];
  const standing = (seat: number) => `${of(names, seat)} ${of(scene.tracks, seat).front}`;

  return (
    <div class="game-table" data-phase={scene.phase}>
      <div class="scoring">
        <div class="player-infos">
          {[near, 1 - near].map((seat) => (
            <PlayerInfo scene={scene} seat={seat} name={of(names, seat)} badge={badge?.(seat)} />
          ))}
        </div>
        <Board
          tracks={scene.tracks}
          target={target}
          near={near}
          label={words.board(standing(near), standing(1 - near), target)}
        />
      </div>
      {slots.ending ?? (
        <div class="cloth">
          <div class="far hand">{held(of(scene.hands, 1 - near))}</div>
          <Centre scene={scene} near={near} lit={lit} />
          <div class="caption">
            <p class="call">{step?.call && <HistoryLine line={step.call} names={names} />}</p>
            {slots.guidance}
          </div>
          <div class="near">
            {slots.controls ??
              (counted ? (
                <div class="tally">
                  <Phrases
                    combinations={counted.combinations}
                    called={step?.called}
                    chosen={chosen ?? (step?.called && step.called - 1)}
                    onChoose={(place) => setChoice({ step, place })}
                  />
                  <p class="total">
                    <b>{phrases[(step?.called ?? 0) - 1]?.total ?? counted.points}</b>
                    {scene.shown?.claim !== undefined && words.claimed(scene.shown.claim)}
                  </p>
                </div>
              ) : (
                <div class="hand">{held(of(scene.hands, near))}</div>
              ))}
          </div>
          {slots.actions !== undefined && <div class="actions">{slots.actions}</div>}
        </div>
      )}
    </div>
  );
}

const held = (hand: string[]) =>
  hand.map((card, place) => <Card key={card || place} card={card} />);

function Centre({ scene, near, lit }: { scene: Scene; near: number; lit: string[] }) {
  const { shown, starter } = scene;
  if (shown) {
    return (
      <div class="centre">
        <figure class="shown">
          <Spread cards={shown.cards} starter={starter} lit={lit} />
          <figcaption>
            <PegMark seat={shown.seat} />{" "}
            {shown.isCrib
              ? words.crib
              : shown.seat === scene.dealer
                ? words.dealersHand
                : words.ponesHand}
          </figcaption>
        </figure>
      </div>
    );
  }
  if (scene.phase === "cut") {
    return (
      <div class="centre cut">
        {[near, 1 - near].map((seat) => (
          <figure>
            <Card key={scene.cuts[seat]} card={scene.cuts[seat] ?? FACE_DOWN} />
            <figcaption>
              <PegMark seat={seat} />
            </figcaption>
          </figure>
        ))}
      </div>
    );
  }
  return (
    <div class="centre play">
      <figure class="deck">
        <Card key={starter} card={starter} state={lit.includes(starter) ? "lit" : ""} />
        <figcaption>{words.starter}</figcaption>
      </figure>
      <figure class="pile">
        <div>
          {scene.pile.map(({ seat, card }) => (
            <span key={card} class={seat === near ? "from-near" : "from-far"}>
              <Card card={card} state={highlightOf(card, lit)} />
            </span>
          ))}
          {scene.phase === "discard" && <p>{words.theDeal(scene.dealNumber)}</p>}
        </div>
        <figcaption>
          {scene.phase === "play" && (
            <>
              {words.count} <b>{scene.count}</b>
            </>
          )}
        </figcaption>
      </figure>
      <figure class={`crib of-${scene.cribSize}`}>
        {scene.cribSize ? (
          <Card key={scene.cribSize} card={FACE_DOWN} />
        ) : (
          <span class="card vacant" />
        )}
        <figcaption>
          <PegMark seat={scene.dealer ?? 0} /> {words.crib}
        </figcaption>
      </figure>
    </div>
  );
}
