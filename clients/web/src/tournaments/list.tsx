import { TournamentStage, type Tournament } from "@pegboard/client/v1";
import { CodeBox } from "../frame/codes";
import { day, href, me, usePages } from "../shell";
import { words as common } from "../shell/words";
import { Await, Button, More, Name, Panel, Screen, Tag } from "../ui";
import { settingsOf } from "./model";
import { tournaments } from "./live";
import { formatName, stageName, startTime } from "./wording";
import { words } from "./words";

const REFRESH_SECONDS = 15;

export function TournamentList() {
  const create = (
    <>
      {me.value && !me.value.onlyTournamentId && (
        <Button href={href("club")}>{words.yourClub}</Button>
      )}
      <Button href={href("ladders")}>{common.ladders}</Button>
      <Button kind="primary" href={href("tournaments", "new")}>
        {words.hostOne}
      </Button>
    </>
  );
  return (
    <Screen title={common.tournaments} lead={words.listLead} actions={create}>
      <Panel>
        <CodeBox />
      </Panel>
      {me.value && !me.value.onlyTournamentId && <Listing title={words.yours} mine />}
      <Listing title={words.allTournaments} />
    </Screen>
  );
}

function Listing({ title, mine = false }: { title: string; mine?: boolean }) {
  const pages = usePages(
    (pageToken) => tournaments.listTournaments({ mine, pageToken, pageSize: 12 }),
    [],
    REFRESH_SECONDS,
  );
  const found = pages.value?.flatMap((page) => page.tournaments) ?? [];
  if (mine && found.length === 0) return null;
  return (
    <section class="stack">
      <h2>{title}</h2>
      <Await loaded={pages}>
        {() =>
          found.length > 0 ? <TournamentLinks all={found} /> : <p class="empty">{words.noneYet}</p>
        }
      </Await>
      <More of={pages} />
    </section>
  );
}

export function TournamentLinks({ all }: { all: Tournament[] }) {
  return (
    <ul class="tournament-links">
      {all.map((tournament) => (
        <li key={tournament.id} class="panel">
          <h3>
            <a href={href("t", tournament.id)}>
              <Name>{settingsOf(tournament).name}</Name>
            </a>
          </h3>
          <p class="soft">{formatName(settingsOf(tournament))}</p>
          <p class="row between">
            <Tag kind={tournament.stage === TournamentStage.FINISHED ? undefined : "good"}>
              {stageName(tournament)}
            </Tag>
            <small>
              {words.playerCount(tournament.playerCount)} ·{" "}
              {tournament.stage === TournamentStage.REGISTRATION && settingsOf(tournament).startTime
                ? startTime(settingsOf(tournament))
                : day(tournament.createTime)}
            </small>
          </p>
        </li>
      ))}
    </ul>
  );
}
