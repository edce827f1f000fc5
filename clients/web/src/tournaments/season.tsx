import { SeasonScoring, type GetSeasonResponse, type Standing } from "@pegboard/client/v1";
import { useState } from "preact/hooks";
import { day, href, me, percent, useLoad } from "../shell";
import { Await, Dialog, Name, Panel, Screen, Table, Tag, type Column } from "../ui";
import { settingsOf } from "./model";
import { TournamentLinks } from "./list";
import { tournaments } from "./live";
import { standingColumns } from "./standings";
import { signed, spoken } from "./wording";
import { words } from "./words";

const REFRESH_SECONDS = 30;
const MOST_QUARTERS = 4;

export function Season({ id }: { id: string }) {
  const loaded = useLoad(
    (options) => tournaments.getSeason({ seasonId: id }, options),
    [id],
    REFRESH_SECONDS,
  );
  const isGrassRoots = loaded.value?.scoring === SeasonScoring.GRASS_ROOTS;
  return (
    <Screen
      title={loaded.value?.name ?? words.season}
      lead={isGrassRoots ? words.grassRootsLead : words.seasonLead}
    >
      <Await loaded={loaded}>{(season) => <Tables season={season} />}</Await>
    </Screen>
  );
}

function Tables({ season }: { season: GetSeasonResponse }) {
  const [open, setOpen] = useState<string>();
  const opened = season.standings.find((line) => line.playerId === open);
  const members = season.standings.filter((line) => line.memberPlace > 0);
  const others = season.standings.filter((line) => line.memberPlace === 0);
  const name = (line: Standing) => (
    <>
      <button type="button" class="entrant as-link" onClick={() => setOpen(line.playerId)}>
        <Name>{line.name}</Name>
      </button>{" "}
      {line.memberPlace === 0 && <Tag>{words.statuses[line.status]}</Tag>}
    </>
  );
  const forBots = season.tournaments.every((each) => settingsOf(each).forBots);
  const table = (label: string, rows: Standing[]) => (
    <Table
      label={label}
      rows={rows}
      rowKey={(line) => line.playerId}
      isMarked={(line) => line.playerId === me.value?.id}
      empty={words.nobodyYet}
      columns={[
        ...(forBots ? standingColumns(name, true) : columns(name, rows[0]?.quarterPoints ?? [])),
        { title: words.attended, cell: (line) => line.tournaments, isNumber: true },
      ]}
    />
  );
  return (
    <>
      <Panel title={others.length > 0 ? words.members : undefined}>
        {table(words.standings, members)}
      </Panel>
      {others.length > 0 && <Panel title={words.guests}>{table(words.guests, others)}</Panel>}
      <h2>{words.seasonEvents}</h2>
      <TournamentLinks all={season.tournaments} />
      {opened && <Nights season={season} line={opened} onClose={() => setOpen(undefined)} />}
    </>
  );
}

function columns(name: Column<Standing>["cell"], quarters: number[]): Column<Standing>[] {
  const extra = { isNumber: true, isExtra: true };
  const shown = quarters.length > 1 && quarters.length <= MOST_QUARTERS ? quarters : [];
  const share = ({ tally }: Standing) =>
    tally && tally.wins + tally.losses > 0 ? percent(tally.wins / (tally.wins + tally.losses)) : "";
  return [
    { title: "#", cell: (line) => <span class="place">{line.memberPlace || ""}</span> },
    { title: words.player, cell: name },
    { title: words.points, cell: (line) => <strong>{line.seasonPoints}</strong>, isNumber: true },
    ...shown.map((_, index) => ({
      title: words.quarter(index + 1),
      cell: (line: Standing) => line.quarterPoints[index],
      ...extra,
    })),
    {
      title: words.wonLost,
      cell: ({ tally }) => `${tally?.wins ?? 0}–${tally?.losses ?? 0}`,
      isNumber: true,
    },
    { title: words.winRate, cell: share, ...extra },
    { title: words.spread, cell: ({ tally }) => signed(tally?.spread), ...extra },
    { title: words.grandSlams, cell: (line) => line.grandSlams || "", ...extra },
  ];
}

function Nights(props: { season: GetSeasonResponse; line: Standing; onClose: () => void }) {
  const event = (index: number) => {
    const tournament = props.season.tournaments[index];
    return (
      <a href={href("t", tournament?.id ?? "", "standings")}>
        <Name>{tournament?.settings?.name}</Name>
        <small class="under">{day(tournament?.createTime)}</small>
      </a>
    );
  };
  const quarters = props.line.quarterPoints.map((sum, n) => `${words.quarter(n + 1)}: ${sum}`);
  return (
    <Dialog title={props.line.name} onClose={props.onClose}>
      <p class="soft">{quarters.join(" · ")}</p>
      <Table
        label={words.attended}
        rows={props.line.nights}
        columns={[
          { title: words.night, cell: (night) => event(night.tournament) },
          { title: words.card, cell: spoken, isNumber: true },
          { title: words.points, cell: (night) => night.seasonPoints, isNumber: true },
        ]}
      />
    </Dialog>
  );
}
