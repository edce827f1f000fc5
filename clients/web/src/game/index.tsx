/** `#/match/ID`: the player's own match, or anybody else's to watch. */

import { UnfairDeal } from "@pegboard/client";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { checking, noteUnfair } from "../matches/fairness";
import { extended, type Followed } from "../matches/followed";
import { follow, myMatches, myStream } from "../matches/mine";
import { client, href, useLoad, useStream } from "../shell";
import { Button, Failure, Loading, Screen } from "../ui";
import { Invitation } from "./invitation";
import { GameScreen } from "./game-screen";
import { words } from "./words";
import "./game.css";

export function MatchScreen({ matchId }: { matchId: string }) {
  const mine = myMatches.value[matchId];
  const stream = myStream.value;
  const { value: isSeated, error } = useLoad(
    async (options) => {
      if (mine) return true;
      if (!stream) return false;
      const { update } = await client.matches.getMatch({ matchId }, options);
      if (update?.seat !== undefined) follow(matchId);
      return update?.seat !== undefined;
    },
    [matchId],
  );
  const needsStream = mine !== undefined || isSeated === true;
  useEffect(() => {
    stream?.setOnScreen(needsStream);
  }, [stream, needsStream]);
  useLayoutEffect(() => () => stream?.setOnScreen(false), [stream]);

  if (mine) return <MatchOrInvitation followed={mine} />;
  if (error) return <Missing error={error} />;
  return isSeated === false ? <Spectating matchId={matchId} /> : <Loading />;
}

function Spectating({ matchId }: { matchId: string }) {
  const [followed, setFollowed] = useState<Followed>();
  const error = useStream(
    async (options) => {
      for (let known: Followed | undefined; !known && !options.signal.aborted;) {
        try {
          for await (const update of client.spectate(matchId, {
            ...options,
            ...checking,
            fromStart: true,
          })) {
            known = extended(known, update);
            if (!known) break; // The update does not follow the last one, so open a new stream.
            setFollowed(known);
          }
        } catch (fault) {
          if (fault instanceof UnfairDeal) noteUnfair(fault);
          throw fault;
        }
      }
    },
    [matchId],
  );
  if (error) return <Missing error={error} />;
  return followed ? <MatchOrInvitation followed={followed} /> : <Loading />;
}

function MatchOrInvitation({ followed }: { followed: Followed }) {
  const { update } = followed;
  return update.view ? <GameScreen followed={followed} /> : <Invitation update={update} />;
}

function Missing({ error }: { error: unknown }) {
  return (
    <Screen title={words.match} isNarrow>
      <Failure error={error} />
      <Button href={href("lobby")}>{words.toLobby}</Button>
    </Screen>
  );
}
