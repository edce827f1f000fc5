import { type Pairing, type Round } from "@pegboard/client/v1";
import { Name, Notice, Panel, Table, type Column } from "../ui";
import { isBracket, isQualifying, pairingOf, type Side } from "./model";
import { useLive } from "./live";
import { unpairedLabel, remark, roundName, seatName, sideScore, signed } from "./wording";
import { words } from "./words";

interface Line {
  round: Round;
  pairing: Pairing;
  side: Side;
}

/** One entrant's games. */
export function Scorecard({ number = 0 }: { number?: number }) {
  const { model, link } = useLive();
  const { rounds, standings, yourEntrant } = model.state;
  if (!model.entrant(number)) return <Notice kind="warning">{words.noSuchEntrant}</Notice>;
  const standing = standings.find((line) => line.entrant === number);
  const lines = rounds.flatMap((round): Line[] => {
    const pairing = pairingOf(round, number);
    return pairing ? [{ round, pairing, side: pairing.entrants[0] === number ? 0 : 1 }] : [];
  });

  const [card, games] = [model.card(number), model.gamesOf(number)];
  const counted = ({ round, pairing, side }: Line) => {
    const counts =
      (isQualifying(round) || isBracket(model.settings)) && pairing.extraFor !== number;
    if (card && counts) return card.lines[games.findIndex((game) => game.pairing === pairing)];
    const tally = pairing.tallies[side];
    return tally && tally.wins + tally.losses > 0 && counts ? tally : undefined;
  };
  const opponent = ({ round, pairing, side }: Line) => (
    <>
      {pairing.table ? (
        <a class="entrant" href={link("scorecard", pairing.entrants[1 - side] ?? 0)}>
          <Name>{model.name(pairing.entrants[1 - side])}</Name>
        </a>
      ) : (
        <span class="soft">{unpairedLabel(pairing)}</span>
      )}
      {!isQualifying(round) && <small class="under">{roundName(round)}</small>}
      {pairing.extraFor === number && <small class="under">{words.extraGame}</small>}
    </>
  );
  const score = ({ pairing, side }: Line) => {
    if (!sideScore(pairing, side)) return null;
    const result = pairing.gameCount === 1 ? pairing.games[0]?.result : undefined;
    return (
      <a
        class={pairing.winner === number ? "entrant won" : "entrant"}
        href={link("games", pairing.id)}
      >
        {sideScore(pairing, side)}–{sideScore(pairing, side ? 0 : 1)}
        {result && <small class="under">{remark(result, model.settings.target)}</small>}
      </a>
    );
  };
  const columns: Column<Line>[] = [
    { title: "#", cell: ({ round }) => <span class="place">{round.number}</span> },
    ...(model.isOnPaper
      ? [{ title: words.table, cell: ({ pairing }: Line) => seatName(pairing, number) }]
      : []),
    { title: words.opponent, cell: opponent },
    { title: words.score, cell: score, isNumber: true },
    { title: words.pointsShort, cell: (line) => counted(line)?.gamePoints, isNumber: true },
    {
      title: words.spread,
      cell: (line) => counted(line) && signed(counted(line)?.spread),
      isNumber: true,
    },
  ];
  const title = number === yourEntrant ? words.yourCard : words.cardOf(model.name(number));
  return (
    <Panel title={title}>
      {standing?.tally && standing.tally.wins + standing.tally.losses > 0 && (
        <dl class="totals">
          {[
            [words.place, `${standing.place}/${standings.length}`],
            [words.gamePoints, standing.tally.gamePoints],
            [words.wonLost, `${standing.tally.wins}–${standing.tally.losses}`],
            [words.spread, signed(standing.tally.spread)],
          ].map(([term, figure]) => (
            <div>
              <dt>{term}</dt>
              <dd>{figure}</dd>
            </div>
          ))}
        </dl>
      )}
      <Table label={title} columns={columns} rows={lines} empty={words.noGamesYet} />
      {model.isOnPaper && lines.length > 0 && <small>{words.seatKey}</small>}
    </Panel>
  );
}
