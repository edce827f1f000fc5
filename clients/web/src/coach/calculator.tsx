/** `#/hand/5H5C5DJS5S`: four or five cards are counted, and six get the coach's discards. */

import { AnalysisService, type DiscardValue } from "@pegboard/client/v1";
import { useState } from "preact/hooks";
import { Card, InlineCards } from "../cards/card";
import { CountedHand } from "../cards/count";
import { RANKS, SUITS } from "../cards/deck";
import { client, decimal, go, href, percent, useLoad } from "../shell";
import { Await, Button, Checkbox, Choice, Field, Panel, Screen, Table } from "../ui";
import { words } from "./words";
import "./coach.css";

const DEALT = 6;
const analysis = client.service(AnalysisService);

function cardsIn(text: string): string[] {
  const plain = text
    .toUpperCase()
    .replace(/1?0/g, "T")
    .replace(/[♣♦♥♠]/g, (suit) => "CDHS".charAt("♣♦♥♠".indexOf(suit)));
  return [...new Set(plain.match(/[2-9ATJQK][CDHS]/g))].slice(0, DEALT);
}

export function Calculator({ hand = "" }: { hand?: string }) {
  const cards = cardsIn(hand);
  const [typed, setTyped] = useState("");
  const show = (chosen: string[]) => go(href("hand", chosen.join("")), { replace: true });
  const toggle = (card: string) =>
    show(
      cards.includes(card)
        ? cards.filter((each) => each !== card)
        : [...cards.slice(0, DEALT - 1), card],
    );
  const type = (text: string) => {
    setTyped(text);
    show(cardsIn(text));
  };
  const isTyped = cardsIn(typed).join() === cards.join();

  return (
    <Screen title={words.calculator} lead={words.calculatorLead}>
      <div class="columns">
        <Panel>
          <div class="pack" role="group" aria-label={words.pack}>
            {SUITS.map((suit) => (
              <div>
                {RANKS.map((rank) => (
                  <button
                    type="button"
                    aria-pressed={cards.includes(rank + suit)}
                    onClick={() => toggle(rank + suit)}
                  >
                    <InlineCards cards={[rank + suit]} />
                  </button>
                ))}
              </div>
            ))}
          </div>
          <div class="one-line code-box">
            <Field
              label={words.orType}
              placeholder="5H 5C 5D JS 5S"
              value={isTyped ? typed : cards.join(" ")}
              onChange={type}
              autocomplete="off"
              spellcheck={false}
            />
            <Button onClick={() => type("")}>{words.clear}</Button>
          </div>
        </Panel>
        <Panel>
          {cards.length === 4 || cards.length === 5 ? (
            <Count key={hand} cards={cards} />
          ) : (
            <div class="baize inset">
              <div class="laid-out">
                {Array.from({ length: DEALT }, (_, place) =>
                  cards[place] ? <Card card={cards[place]} /> : <span class="card vacant" />,
                )}
              </div>
            </div>
          )}
          {cards.length < 4 && <p class="soft">{words.pickMore}</p>}
          {cards.length === DEALT && <Discards cards={cards} />}
        </Panel>
      </div>
    </Screen>
  );
}

function Count({ cards }: { cards: string[] }) {
  const [isCrib, setCrib] = useState(false);
  const [hand, starter = ""] = [cards.slice(0, 4), cards[4]];
  const counted = useLoad(
    (options) => analysis.scoreHand({ hand, starter, isCrib }, options),
    [isCrib],
  );
  return (
    <>
      <Await loaded={counted}>
        {({ points, combinations }) => (
          <div class="baize inset stack">
            <CountedHand cards={hand} starter={starter} combinations={combinations} />
            <p class="worth" role="status">
              {words.points(points)}
            </p>
          </div>
        )}
      </Await>
      <Checkbox label={words.isCrib} value={isCrib} onChange={setCrib} />
    </>
  );
}

function Discards({ cards }: { cards: string[] }) {
  const [isDealer, setDealer] = useState(true);
  const [target, setTarget] = useState(121);
  const [mine, setMine] = useState("0");
  const [theirs, setTheirs] = useState("0");
  const [myScore, opponentScore] = [mine, theirs].map((text) =>
    Math.min(Math.max(Math.trunc(Number(text)), 0), target - 1),
  );
  const position = { cards, isDealer, myScore, opponentScore, target };
  const ranked = useLoad(
    (options) => analysis.rankDiscards(position, options),
    [JSON.stringify(position)],
  );
  const score = { type: "number", min: 0, max: target - 1 } as const;
  return (
    <>
      <div class="pair">
        <Choice
          label={words.whoseCrib}
          options={[
            [true, words.mine],
            [false, words.theirs],
          ]}
          value={isDealer}
          onChange={setDealer}
        />
        <Choice
          label={words.playTo}
          options={[
            [121, "121"],
            [61, "61"],
          ]}
          value={target}
          onChange={setTarget}
        />
        <Field label={words.myScore} value={mine} onChange={setMine} {...score} />
        <Field label={words.theirScore} value={theirs} onChange={setTheirs} {...score} />
      </div>
      <Await loaded={ranked}>
        {({ discards }) => (
          <Table<DiscardValue>
            label={words.discards}
            rows={discards}
            isMarked={(row) => row === discards[0]}
            columns={[
              { title: words.layAway, cell: (row) => <InlineCards cards={row.discard} /> },
              { title: words.hand, cell: (row) => decimal(row.hand), isNumber: true },
              {
                title: words.crib,
                cell: (row) => decimal(row.crib, 1, { signed: true }),
                isNumber: true,
              },
              {
                title: words.thePlay,
                cell: (row) => decimal(row.play, 1, { signed: true }),
                isNumber: true,
              },
              {
                title: words.wins,
                cell: (row) => <b>{percent(row.winningChance, 1)}</b>,
                isNumber: true,
              },
            ]}
          />
        )}
      </Await>
      <small>{words.discardsNote}</small>
    </>
  );
}
