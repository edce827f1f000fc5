import { Bracket, type Pairing, type Round } from "@pegboard/client/v1";
import { go } from "../shell";
import { Button, Name, Notice, Panel, Select, Tag } from "../ui";
import { isDisputed, nextGame, SIDES, tables } from "./model";
import { gameLink, useLive } from "./live";
import { unpairedLabel, remark, roundName, sideScore } from "./wording";
import { words } from "./words";

/** One round's pairings. Without a number, it shows whichever round is the latest. */
export function Pairings({ number = 0 }: { number?: number }) {
  const { model, link } = useLive();
  const round =
    model.state.rounds[number - 1] ?? (model.isOnPaper ? model.state.rounds[0] : model.latest);
  if (!round) return <p class="empty">{words.notPaired}</p>;
  const choose = (chosen: Round) =>
    go(
      chosen === model.latest && !model.isOnPaper
        ? link("pairings")
        : link("pairings", chosen.number),
    );
  return (
    <Panel title={roundName(round)} actions={<RoundPicker round={round} onChange={choose} />}>
      {!round.begun && <Notice>{words.waitForWord}</Notice>}
      <ol class="tables">
        {tables(round).map((pairing) => (
          <TableCard key={pairing.id} round={round} pairing={pairing} />
        ))}
      </ol>
      <Unpaired round={round} />
    </Panel>
  );
}

export function RoundPicker(props: { round: Round; onChange: (round: Round) => void }) {
  const { rounds } = useLive().model.state;
  if (rounds.length < 2) return null;
  return (
    <div class="round-picker">
      <Select
        label={words.showRound}
        value={props.round}
        onChange={props.onChange}
        options={rounds.map((round) => [round, roundName(round)])}
      />
    </div>
  );
}

/** The entrants who have a bye or are sitting out. */
export function Unpaired({ round }: { round: Round }) {
  const { model } = useLive();
  const alone = round.pairings.filter((pairing) => !pairing.table);
  if (alone.length === 0) return null;
  return (
    <p class="row left-over">
      {alone.map((pairing) => (
        <span key={pairing.id}>
          <Tag>{unpairedLabel(pairing)}</Tag> <Name>{model.name(pairing.entrants[0])}</Name>
        </span>
      ))}
    </p>
  );
}

function TableCard({ round, pairing }: { round: Round; pairing: Pairing }) {
  const { model, link } = useLive();
  const isOwn = pairing.entrants.includes(model.state.yourEntrant);
  const game = nextGame(pairing);
  const only = pairing.gameCount === 1 ? pairing.games[0] : undefined;
  const result = only?.result;
  const status = () => {
    if (result) return remark(result, model.settings.target);
    if (game && isDisputed(game)) return <Tag kind="bad">{words.disputed}</Tag>;
    if (game?.reports.length) return words.unconfirmed;
    if (pairing.decided || !round.begun || model.isFinished) return "";
    return pairing.overTheBoard ? words.realCards : words.online;
  };
  const action = (to: string, text: string) => (
    <Button size="small" kind="quiet" href={to} label={words.atTable(text, pairing.table)}>
      {text}
    </Button>
  );
  return (
    <li class={isOwn ? "own" : ""}>
      <p class="table-number">
        <small>{words.table}</small> {pairing.table}
      </p>
      <div>
        {SIDES.map((side) => (
          <p class={`side ${pairing.winner === pairing.entrants[side] ? "won" : ""}`}>
            <a class="entrant" href={link("scorecard", pairing.entrants[side] ?? 0)}>
              <Name>{model.name(pairing.entrants[side])}</Name>
            </a>
            <span>{sideScore(pairing, side)}</span>
          </p>
        ))}
        <p class="row between">
          <small>
            {pairing.bracket !== Bracket.UNSPECIFIED && `${words.brackets[pairing.bracket]} · `}
            {pairing.extraFor > 0 && `${words.extraFor(model.name(pairing.extraFor))} · `}
            {status()}
          </small>
          {pairing.gameCount > 1 && action(link("games", pairing.id), words.games)}
          {only?.matchId && action(gameLink(only), result ? words.replay : words.watch)}
        </p>
      </div>
    </li>
  );
}
