/** A match that has not started. */

import type { MatchUpdate } from "@pegboard/client";
import { Access } from "@pegboard/client/v1";
import { useEffect, useRef } from "preact/hooks";
import { opponentIn } from "../matches/followed";
import { Players } from "../matches/list";
import { act, sendReady } from "../matches/mine";
import { isReadyWithoutAsking } from "../matches/starting";
import { wordTerms } from "../matches/terms";
import { words as matchWords } from "../matches/words";
import { goLater, href, useTask } from "../shell";
import { useIsOffline } from "../social/service";
import { words as socialWords } from "../social/words";
import { wordEnd } from "../table/results";
import { Button, Failure, Notice, Panel, Screen, Share } from "../ui";
import { words } from "./words";

export function Invitation({ update }: { update: MatchUpdate }) {
  const { match, seat, joinCode } = update;
  const { tournament, result } = match;
  const opponent = opponentIn(update);
  const isOffline = useIsOffline(result || seat === undefined ? undefined : opponent);
  const isAsked = update.prompt?.ask.case === "ready";
  const accepting = useRef<AbortController>(undefined);
  const ready = useTask(() => {
    accepting.current = new AbortController();
    return sendReady(update, { signal: accepting.current.signal });
  });
  const decline = useTask(async () => {
    const goOn = goLater();
    // An acceptance that still waits for the connection would arrive first and start the match.
    accepting.current?.abort();
    await act(update, { case: "decline", value: {} });
    goOn(href());
  });
  const isUnasked = isAsked && isReadyWithoutAsking(update);
  useEffect(() => {
    if (isUnasked && !decline.isBusy) ready.run();
  }, [isUnasked]);

  const mustAnswer =
    isAsked && (opponent !== undefined || match.seeded) && (!isUnasked || Boolean(ready.error));
  let title = opponent ? words.waitingToSit(opponent.name) : words.waitingForOpponent;
  if (joinCode && !opponent) title = words.inviteFriend;
  if (mustAnswer) title = words.areYouReady;
  if (result || seat === undefined) title = words.invitation;

  return (
    <Screen title={title} isNarrow>
      <Panel>
        <div class="match-summary">
          {tournament && (
            <p>
              {tournament.tournamentName} · {matchWords.place(tournament.round, tournament.table)}
            </p>
          )}
          <Players match={match} />
          <p class="soft">{wordTerms(match)}</p>
        </div>
        {result ? (
          <Notice>{wordEnd(match)}</Notice>
        ) : (
          <>
            {match.seeded && <Notice kind="warning">{words.seeded}</Notice>}
            {isOffline && opponent && (
              <Notice kind="warning">
                {(isAsked ? socialWords.gone : socialWords.isOffline)(opponent.name)}
              </Notice>
            )}
            {match.paused && <Notice>{words.paused}</Notice>}
            {!opponent && joinCode && <Share to={href("join", joinCode)} code={joinCode} />}
            {!opponent && match.access === Access.OPEN && <Notice>{words.inLobby}</Notice>}
          </>
        )}
        <Failure error={ready.error ?? decline.error} />
        {mustAnswer && (
          <Button
            kind="primary"
            size="large"
            disabled={decline.isBusy}
            isBusy={ready.isBusy}
            onClick={ready.run}
          >
            {words.ready}
          </Button>
        )}
        {tournament ? (
          <Button href={href("t", tournament.tournamentId)}>{words.toTournament}</Button>
        ) : result || seat === undefined ? (
          <Button href={href("lobby")}>{words.toLobby}</Button>
        ) : (
          <Button kind="quiet" isBusy={decline.isBusy} onClick={decline.run}>
            {mustAnswer && seat === 1 ? matchWords.decline : words.withdraw}
          </Button>
        )}
      </Panel>
    </Screen>
  );
}
