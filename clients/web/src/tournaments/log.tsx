/** The tab with the files to download and the log of who did what. */

import type { TournamentAct } from "@pegboard/client/v1";
import { language, moment, useLoad } from "../shell";
import { Await, Button, Name, Panel, Table } from "../ui";
import { Files } from "./files";
import { tournaments, useLive } from "./live";
import { words } from "./words";

export function Log() {
  const { model } = useLive();
  const loaded = useLoad((options) => newestFirst(model.id, options), [model.id, language.value]);
  const refresh = (
    <Button size="small" onClick={loaded.reload}>
      {words.refresh}
    </Button>
  );
  const what = ({ actor, description }: TournamentAct) => (
    <>
      {description}
      <small class="under">{actor ? <Name>{actor.name}</Name> : words.byItself}</small>
    </>
  );
  return (
    <>
      <Files />
      <Panel title={words.log} actions={refresh}>
        <Await loaded={loaded}>
          {(acts) => (
            <Table
              label={words.log}
              rows={acts}
              columns={[
                { title: words.what, cell: what },
                { title: words.when, cell: when, isNumber: true },
              ]}
            />
          )}
        </Await>
      </Panel>
    </>
  );
}

async function newestFirst(tournament: string, options: { signal: AbortSignal }) {
  const acts: TournamentAct[] = [];
  let pageToken = "";
  do {
    const page = await tournaments.listActs({ tournament, pageToken, pageSize: 100 }, options);
    acts.push(...page.acts);
    pageToken = page.nextPageToken;
  } while (pageToken);
  return acts.reverse();
}

function when({ time }: TournamentAct): string {
  const date = new Date(Number(time?.seconds) * 1000);
  const dateStyle = date.toDateString() === new Date().toDateString() ? undefined : "short";
  return moment(time, { dateStyle, timeStyle: "short" });
}
