/** `#/hand/5H5C5DJS5S`: four or five cards are counted, and six get the coach's discards. */

import { AnalysisService, type DiscardValue } from "@pegboard/client/v1";
import { useEffect, useRef, useState } from "preact/hooks";
import { Card, InlineCards } from "../cards/card";
import { CountedHand } from "../cards/count";
import { RANKS, SUITS } from "../cards/deck";
import { SkunkPoints, WIN_POINTS } from "../matches/skunk-points";
import { client, decimal, go, href, percent, useLoad } from "../shell";
import { Await, Button, Checkbox, Choice, Failure, Field, Panel, Screen, Table } from "../ui";
import { words } from "./words";
import "./coach.css";

const DEALT = 6;
const analysis = client.service(AnalysisService);

export function Calculator({ hand = "" }: { hand?: string }) {
  const [text, setText] = useState(hand);
  const [isCrib, setCrib] = useState(false);
  // The address follows the typing a moment later, and must not undo what was typed since.
  const typedSince = useRef<string[]>([]);
  useEffect(() => {
    if (!typedSince.current.includes(hand)) setText(hand);
    if (typedSince.current.at(-1) === hand) typedSince.current = [];
  }, [hand]);
  // Picked cards are known at once, so that quick taps need not wait for the server.
  const [picked, setPicked] = useState<string[]>([]);
  const isPicked = text === picked.join(" ");
  const parsed = useLoad(
    async (options) => {
      const { cards } = isPicked ? { cards: picked } : await analysis.parseCards({ text }, options);
      if (cards.length > DEALT) throw new Error(words.tooMany);
      return cards;
    },
    [text],
  );
  const cards = isPicked ? picked : (parsed.value ?? []);
  const type = (typed: string) => {
    setText(typed);
    typedSince.current.push(typed);
    go(href("hand", typed), { replace: true });
  };
  const pick = (chosen: string[]) => {
    setPicked(chosen);
    type(chosen.join(" "));
  };
  const isBeingParsed = !isPicked && !parsed.value && !parsed.error;
  const toggle = (card: string) => {
    const others = cards.filter((each) => each !== card);
    if (isBeingParsed) type(`${text} ${card}`);
    else pick(cards.includes(card) ? others : [...others.slice(0, DEALT - 1), card]);
  };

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
              value={text}
              onChange={type}
              autocomplete="off"
              spellcheck={false}
            />
            <Button onClick={() => pick([])}>{words.clear}</Button>
          </div>
          <Failure error={parsed.error} />
        </Panel>
        <Panel>
          {cards.length === 4 || cards.length === 5 ? (
            <Count cards={cards} isCrib={isCrib} setCrib={setCrib} />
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

function Count({
  cards,
  isCrib,
  setCrib,
}: {
  cards: string[];
  isCrib: boolean;
  setCrib: (isCrib: boolean) => void;
}) {
  const [hand, starter = ""] = [cards.slice(0, 4), cards[4]];
  const counted = useLoad(
    (options) => analysis.scoreHand({ hand, starter, isCrib }, options),
    [cards.join(), isCrib],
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
  const [skunkPoints, setSkunkPoints] = useState(WIN_POINTS);
  const [mine, setMine] = useState("0");
  const [theirs, setTheirs] = useState("0");
  const [myScore, opponentScore] = [Number(mine), Number(theirs)];
  const isScore = (score: number) => Number.isInteger(score) && score >= 0 && score < target;
  const position = { cards, isDealer, myScore, opponentScore, target, skunkPoints };
  const ranked = useLoad(
    async (options) => {
      if (![myScore, opponentScore].every(isScore)) throw new Error(words.badScore(target - 1));
      return analysis.rankDiscards(position, options);
    },
    [JSON.stringify(position)],
  );
  const gamePoints = {
    title: words.gamePoints,
    cell: (row: DiscardValue) => <b>{decimal(row.gamePoints, 2, { signed: true })}</b>,
    isNumber: true,
  };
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
      <SkunkPoints value={skunkPoints} onChange={setSkunkPoints} />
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
              ...(skunkPoints > WIN_POINTS ? [gamePoints] : []),
            ]}
          />
        )}
      </Await>
      <small>
        {words.discardsNote} {skunkPoints > WIN_POINTS && words.gamePointsNote}
      </small>
    </>
  );
}
