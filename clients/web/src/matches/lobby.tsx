import { MatchList, type Match } from "@pegboard/client/v1";
import { client, href, me, needName, usePages, useTask } from "../shell";
import { Await, Button, Failure, More, Panel, Screen } from "../ui";
import { MatchRows } from "./list";
import { sitDownAt } from "./starting";
import { words } from "./words";

const REFRESH_SECONDS = 4;

function useList(list: MatchList) {
  const load = (pageToken: string) =>
    client.matches.listMatches({ list, pageToken }, { signed: false });
  return usePages(load, [list], REFRESH_SECONDS);
}

export function Lobby() {
  const [open, playing] = [useList(MatchList.LOBBY), useList(MatchList.PLAYING)];
  const pair = useTask(async () => {
    if (await needName()) sitDownAt(await client.matches.quickPair());
  });
  const join = useTask(async ({ id }: Match) => {
    if (!(await needName())) return;
    sitDownAt(await client.matches.joinMatch({ invitation: { case: "matchId", value: id } }));
  });
  const isMine = ({ seats }: Match) =>
    seats.some(({ player }) => player && player.id === me.value?.id);
  const back = (match: Match) => <Button href={href("match", match.id)}>{words.toTable}</Button>;

  return (
    <Screen
      title={words.lobby}
      lead={words.lobbyLead}
      actions={
        <>
          <Button kind="primary" isBusy={pair.isBusy} onClick={pair.run}>
            {words.quickPair}
          </Button>
          <Button href={href("new", "anyone")}>{words.ownTerms}</Button>
        </>
      }
    >
      <Failure error={pair.error ?? join.error} />
      <div class="columns">
        <Panel title={words.openInvitations}>
          <Await loaded={open}>
            {(pages) => (
              <MatchRows
                matches={pages.flatMap((page) => page.matches)}
                empty={words.nobodyWaiting}
                action={(match) =>
                  isMine(match) ? (
                    back(match)
                  ) : (
                    <Button kind="primary" onClick={() => join.run(match)}>
                      {words.sitDown}
                    </Button>
                  )
                }
              />
            )}
          </Await>
          <More of={open} />
        </Panel>
        <Panel title={words.beingPlayed}>
          <Await loaded={playing}>
            {(pages) => (
              <MatchRows
                matches={pages.flatMap((page) => page.matches)}
                empty={words.nobodyPlaying}
                action={(match) =>
                  isMine(match) ? (
                    back(match)
                  ) : (
                    <Button href={href("match", match.id)}>{words.watch}</Button>
                  )
                }
              />
            )}
          </Await>
          <More of={playing} />
        </Panel>
      </div>
    </Screen>
  );
}
