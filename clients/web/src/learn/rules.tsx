import { AnalysisService } from "@pegboard/client/v1";
import { InlineCards } from "../cards/card";
import { CountedHand } from "../cards/count";
import { client, useLoad } from "../shell";
import { Await, Table } from "../ui";
import { words } from "./words";
import "./learn.css";

type Example = readonly [what: string, cards: string, points: string];

const EXAMPLE = { hand: ["7H", "8C", "9D", "9S"], starter: "6S" };

export function Rules({ target = 121 }: { target?: number }) {
  const { scores } = words;
  const counted = useLoad(
    (options) => client.service(AnalysisService).scoreHand(EXAMPLE, options),
    [],
  );
  return (
    <div class="rules stack">
      <p>{words.aim(target)}</p>
      <h2>1. {words.crib}</h2>
      <p>{words.cribText}</p>
      <h2>2. {words.play}</h2>
      <p>{words.playText}</p>
      <Scores
        label={words.play}
        rows={[
          [scores.makes15, "8H 7C", "2"],
          [scores.makes31, "KS QD 6C 5H", "2"],
          [scores.alikeInARow, "4D 4S", "2, 6, 12"],
          [scores.runInARow, "5C 3H 4S", words.oneACard],
          [scores.lastCard, "", "1"],
        ]}
      />
      <h2>3. {words.show}</h2>
      <p>{words.showText}</p>
      <Scores
        label={words.show}
        rows={[
          [scores.fifteen, "2C 3D KH", "2"],
          [scores.pair, "QH QS", "2"],
          [scores.run, "9C TD JS", words.oneACard],
          [scores.flush, "2H 6H 9H KH", "4, 5"],
          [scores.nobs, "JD", "1"],
        ]}
      />
      <p>{words.example}</p>
      <div class="baize inset">
        <Await loaded={counted}>
          {({ combinations }) => (
            <CountedHand
              cards={EXAMPLE.hand}
              starter={EXAMPLE.starter}
              combinations={combinations}
            />
          )}
        </Await>
      </div>
      <h2>{words.board}</h2>
      <p>
        {words.boardText} {target === 61 ? words.onceRound : words.twiceRound}
      </p>
      <h2>{words.muggins}</h2>
      <p>{words.mugginsText}</p>
    </div>
  );
}

function Scores({ label, rows }: { label: string; rows: Example[] }) {
  return (
    <Table
      label={label}
      rows={rows}
      columns={[
        {
          title: words.what,
          cell: ([what, cards]) => (
            <>
              {what} <InlineCards cards={cards.split(" ").filter(Boolean)} />
            </>
          ),
        },
        { title: words.points, cell: ([, , points]) => <b>{points}</b>, isNumber: true },
      ]}
    />
  );
}
