import { me, useLoad } from "../shell";
import { Await, Name, Panel, Screen, Table } from "../ui";
import { settingsOf } from "./model";
import { TournamentLinks } from "./list";
import { tournaments } from "./live";
import { standingColumns } from "./standings";
import { words } from "./words";

const REFRESH_SECONDS = 30;

export function Season({ id }: { id: string }) {
  const loaded = useLoad(
    (options) => tournaments.getSeason({ seasonId: id }, options),
    [id],
    REFRESH_SECONDS,
  );
  return (
    <Screen title={loaded.value?.name ?? words.season} lead={words.seasonLead}>
      <Await loaded={loaded}>
        {(season) => (
          <>
            <Panel>
              <Table
                label={words.standings}
                rows={season.standings}
                rowKey={(line) => line.playerId}
                isMarked={(line) => line.playerId === me.value?.id}
                empty={words.nobodyYet}
                columns={[
                  ...standingColumns(
                    (line) => <Name>{line.name}</Name>,
                    season.tournaments.every((each) => settingsOf(each).forBots),
                  ),
                  { title: words.attended, cell: (line) => line.tournaments, isNumber: true },
                ]}
              />
            </Panel>
            <h2>{words.seasonEvents}</h2>
            <TournamentLinks all={season.tournaments} />
          </>
        )}
      </Await>
    </Screen>
  );
}
