import { MatchList, type Match } from "@pegboard/client/v1";
import { client, href, me, useLoad, useTask } from "../shell";
import { WhoIsHere } from "../social/people";
import { Button, Failure, Panel, Screen } from "../ui";
import { ListedMatches } from "./list";
import { startMatch } from "./starting";
import { wordTerms } from "./terms";
import { words } from "./words";

const REFRESH_SECONDS = 4;

export function Lobby() {
  const pair = useTask(() => startMatch((options) => client.matches.quickPair({}, options)));
  const join = useTask(({ id }: Match) =>
    startMatch((options) =>
      client.matches.joinMatch({ invitation: { case: "matchId", value: id } }, options),
    ),
  );
  const seats = useLoad(
    (options) => client.matches.listMatches({ list: MatchList.LOBBY }, options),
    [],
    2 * REFRESH_SECONDS,
  ).value?.matches;
  const othersWait = seats?.some(
    (match) => !backTo(match) && wordTerms(match) !== words.target(121),
  );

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
      <p class="soft">
        {words.pairTerms} {othersWait && words.othersWait}
      </p>
      <div class="columns">
        <Panel title={words.openInvitations}>
          <ListedMatches
            list={MatchList.LOBBY}
            refreshSeconds={REFRESH_SECONDS}
            empty={words.nobodyWaiting}
            action={(match) =>
              backTo(match) || (
                <Button kind="primary" onClick={() => join.run(match)}>
                  {words.sitDown}
                </Button>
              )
            }
          />
        </Panel>
        <Panel title={words.beingPlayed}>
          <ListedMatches
            list={MatchList.WATCHABLE}
            refreshSeconds={REFRESH_SECONDS}
            empty={words.nobodyPlaying}
            action={(match) =>
              backTo(match) || <Button href={href("match", match.id)}>{words.watch}</Button>
            }
          />
        </Panel>
        <WhoIsHere />
      </div>
    </Screen>
  );
}

/** A link to the match if it is the player's own, and otherwise false. */
function backTo({ id, seats }: Match) {
  const isMine = seats.some(({ player }) => player && player.id === me.value?.id);
  return isMine && <Button href={href("match", id)}>{words.toTable}</Button>;
}
