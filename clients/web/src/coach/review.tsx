/** What the coach says of a game. */

import type { Action, Decision, Split } from "@pegboard/client/v1";
import { InlineCards } from "../cards/card";
import { decimal, percent } from "../shell";
import { PegMark } from "../table/board";
import { of, type BySeat } from "../table/scene";
import { words as tableWords } from "../table/words";
import { Name, Table, Tag } from "../ui";
import { words } from "./words";

// In game points. Unless a skunk pays extra, these are half a game in 100, and three.
const WORTH_A_MENTION = 0.02;
const SERIOUS = 0.12;

export const isWorthAMention = ({ gamePoints }: Decision) => gamePoints >= WORTH_A_MENTION;

function Move({ action }: { action: Action | undefined }) {
  const kind = action?.kind;
  switch (kind?.case) {
    case "discard":
      return <InlineCards cards={kind.value.cards} />;
    case "play":
      return <InlineCards cards={[kind.value.card]} />;
    case "claim":
      return <b>{words.claim(kind.value.points)}</b>;
    case "muggins":
      return <b>{kind.value.points ? words.call(kind.value.points) : words.accept}</b>;
    default:
      return null;
  }
}

export function Verdict({ decision, skunksPay }: { decision: Decision; skunksPay: boolean }) {
  const { chosen, best, cost, gamePoints, timedOut } = decision;
  const lost = skunksPay ? words.someGamePoints(decimal(gamePoints, 2)) : percent(cost, 1);
  const isBest = JSON.stringify(chosen) === JSON.stringify(best);
  return (
    <>
      <Move action={chosen} /> {timedOut && words.byTheClock}{" "}
      {isBest ? (
        `✓ ${words.wasBest}`
      ) : (
        <>
          {words.gaveUp(lost)} {words.better} <Move action={best} />
        </>
      )}
    </>
  );
}

export function Slips(props: {
  decisions: Decision[];
  names: BySeat<string>;
  skunksPay: boolean;
  current: Decision | undefined;
  onPick: (moment: number) => void;
}) {
  const slips = props.decisions.filter(isWorthAMention).sort((a, b) => b.gamePoints - a.gamePoints);
  if (slips.length === 0)
    return <p class="empty">{props.skunksPay ? words.noSlipsInGamePoints : words.noSlips}</p>;
  const pick = (slip: Decision) => {
    props.onPick(slip.step);
    document.querySelector(".replay > .baize")?.scrollIntoView({ block: "nearest" });
  };
  return (
    <ul class="slips">
      {slips.map((slip) => (
        <li>
          <button type="button" aria-current={slip === props.current} onClick={() => pick(slip)}>
            <span>
              <small>
                <PegMark seat={slip.seat} /> <Name>{of(props.names, slip.seat)}</Name> ·{" "}
                {tableWords.theDeal(slip.view?.dealNumber ?? 0)}
              </small>
              <Move action={slip.chosen} /> <span class="soft">· {words.better}</span>{" "}
              <Move action={slip.best} />
            </span>
            <Tag kind={slip.gamePoints >= SERIOUS ? "bad" : "warning"}>
              −{props.skunksPay ? decimal(slip.gamePoints, 2) : percent(slip.cost, 1)}
            </Tag>
          </button>
        </li>
      ))}
    </ul>
  );
}

export function Splits({
  splits,
  names,
  near,
}: {
  splits: Split[];
  names: BySeat<string>;
  near: number;
}) {
  const change = (share = 0) => `${decimal(100 * share, 0, { signed: true })}%`;
  return (
    <>
      <Table
        label={words.luckAndSkill}
        rows={[near, 1 - near]}
        columns={[
          {
            title: words.player,
            cell: (seat) => (
              <span class="players">
                <Name>{of(names, seat)}</Name>
              </span>
            ),
          },
          {
            title: words.atStart,
            cell: (seat) => percent(splits[seat]?.start ?? 0),
            isNumber: true,
          },
          { title: words.cards, cell: (seat) => change(splits[seat]?.cards), isNumber: true },
          { title: words.skill, cell: (seat) => change(splits[seat]?.play), isNumber: true },
        ]}
      />
      <small>{words.splitNote}</small>
    </>
  );
}
