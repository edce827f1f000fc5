import type { Standing } from "@pegboard/client/v1";
import type { ComponentChildren } from "preact";
import { href, percent } from "../shell";
import { Button, Name, Panel, Table, Tag, type Column } from "../ui";
import { useLive } from "./live";
import { isBracket } from "./model";
import { placeName, signed } from "./wording";
import { words } from "./words";

const BRIEF_LINES = 8;

export function Standings({ isBrief = false }: { isBrief?: boolean }) {
  const { model, link } = useLive();
  const { standings, yourEntrant } = model.state;
  const { seasonId } = model.tournament;
  const name = (line: Standing) => (
    <>
      <a class="entrant" href={link("scorecard", line.entrant)}>
        <Name>{line.name}</Name>
      </a>{" "}
      {model.entrant(line.entrant)?.withdrawn && <Tag>{words.withdrawn}</Tag>}
    </>
  );
  const columns = standingColumns(name, model.settings.forBots);
  const tieBreaks = model.settings.tieBreaks.split(", ").map((each) => words.tieBreaks[each]);
  const season = seasonId && (
    <Button size="small" href={href("season", seasonId)}>
      {words.seasonStandings}
    </Button>
  );
  return (
    <Panel
      title={
        model.settings.playoff && model.knockout.length > 0 ? words.beforePlayoff : words.standings
      }
      actions={season}
    >
      <Table
        label={words.standings}
        columns={isBrief ? columns.filter((column) => !column.isExtra) : columns}
        rows={isBrief ? standings.slice(0, BRIEF_LINES) : standings}
        rowKey={(line) => line.entrant}
        isMarked={(line) => line.entrant === yourEntrant}
        empty={words.nobodyYet}
      />
      {!isBrief && (
        <small>
          {isBracket(model.settings)
            ? words.knockoutOrder
            : words.order(model.settings.skunkPoints, tieBreaks.join(", "))}{" "}
          {model.qualifiers > 0 && !model.isFinished && words.topGoOn(model.qualifiers)}{" "}
          {model.settings.forBots && words.intervalMeaning}
        </small>
      )}
    </Panel>
  );
}

/** Without a playoff, the standings are the final places. */
export function FinalPlaces() {
  const { model } = useLive();
  const places = model.state.finalPlaces.filter(({ entrant }) => model.entrant(entrant)?.seed);
  if (places.length === 0) return null;
  return (
    <Panel title={words.finalPlaces}>
      <Table
        label={words.finalPlaces}
        rows={places}
        isMarked={({ entrant }) => entrant === model.state.yourEntrant}
        columns={[
          { title: words.place, cell: (place) => <span class="place">{placeName(place)}</span> },
          { title: words.player, cell: ({ entrant }) => <Name>{model.name(entrant)}</Name> },
        ]}
      />
    </Panel>
  );
}

export function standingColumns(
  name: (line: Standing) => ComponentChildren,
  forBots: boolean,
): Column<Standing>[] {
  const figure = (title: string, cell: Column<Standing>["cell"], isExtra = false) => ({
    title,
    cell,
    isExtra,
    isNumber: true,
  });
  return [
    { title: "#", cell: (line) => <span class="place">{line.place}</span> },
    { title: words.player, cell: name },
    figure(words.points, ({ tally }) => <strong>{tally?.gamePoints}</strong>),
    figure(words.wonLost, ({ tally }) => `${tally?.wins ?? 0}–${tally?.losses ?? 0}`, forBots),
    figure(words.spread, ({ tally }) => signed(tally?.spread), forBots),
    ...(forBots
      ? [
          figure(words.forfeitWins, ({ tally }) => tally?.forfeitWins),
          figure(words.winRate, (line) => <Interval line={line} />),
        ]
      : [
          // A card that was entered by its totals has wins, but its plus spread is not known.
          figure(
            words.plusSpread,
            ({ tally }) => tally?.plusSpread || (tally?.wins ? "" : 0),
            true,
          ),
          figure(words.skunks, ({ tally }) => tally?.skunks, true),
        ]),
  ];
}

/** The share of games won and its 95% interval, on a scale from none to all. */
export function Interval({ line }: { line: Standing }) {
  const { winRateLow: low, winRateHigh: high } = line;
  const { wins = 0, losses = 0 } = line.tally ?? {};
  if (wins + losses === 0) return null;
  const share = wins / (wins + losses);
  return (
    <span class="interval">
      <svg viewBox="-2 0 104 10" aria-hidden="true">
        <path d="M0 5h100M50 0v10" />
        <rect x={100 * low} y={2.5} width={100 * (high - low)} height={5} rx={2.5} />
        <circle cx={100 * share} cy={5} r={3.5} />
      </svg>
      <span>
        {percent(share)}{" "}
        <small>
          ({Math.round(100 * low)}–{Math.round(100 * high)})
        </small>
      </span>
    </span>
  );
}
