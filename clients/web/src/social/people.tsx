/** Who is online, and whom the player has blocked. */

import { OnTimeout, PlayerKind, type Match, type Player } from "@pegboard/client/v1";
import { useState } from "preact/hooks";
import { client, href, me, useLoad, useTask } from "../shell";
import { Await, Button, ConfirmButton, Failure, Field, Panel, PlayerLink, Tag } from "../ui";
import { social, useIsOffline } from "./service";
import { words } from "./words";

const REFRESH_SECONDS = 10;

export function WhoIsHere() {
  const [query, setQuery] = useState("");
  const found = useLoad(
    (options) => social.findPlayers({ query }, options),
    [query],
    REFRESH_SECONDS,
  );
  return (
    <Panel title={words.whoIsHere}>
      <Field label={words.search} type="search" maxLength={60} value={query} onChange={setQuery} />
      <Await loaded={found}>
        {({ players }) =>
          players.length === 0 ? (
            <p class="empty">{words.nobodyFound}</p>
          ) : (
            <ul class="rows">
              {players.map(({ player, online }) => (
                <li key={player?.id}>
                  <div>
                    <PlayerLink player={player} />{" "}
                    {player?.kind !== PlayerKind.PERSON && <Tag>{words.bot}</Tag>}{" "}
                    {query && (
                      <Tag kind={online ? "good" : undefined}>
                        {online ? words.online : words.offline}
                      </Tag>
                    )}
                  </div>
                  {player && player.id !== me.value?.id && (
                    <Button size="small" href={href("new", "player", player.name)}>
                      {words.challenge}
                    </Button>
                  )}
                </li>
              ))}
            </ul>
          )
        }
      </Await>
    </Panel>
  );
}

/** A sentence on what will happen if the opponent stays away, or undefined while they are here. */
export function useAbsence(match: Match, opponent: Player | undefined): string | undefined {
  const isOffline = useIsOffline(match.result ? undefined : opponent);
  const days = useLoad(
    async (options) =>
      isOffline ? (await client.players.getServer({}, options)).abandonAfterDays : 0,
    [isOffline],
  ).value;
  if (!isOffline || !opponent) return undefined;
  const clock = match.paused ? undefined : match.options?.clock;
  let then = days && !match.tournament ? words.willEnd(days) : "";
  if (clock) then = clock.onTimeout === OnTimeout.MOVE ? words.willBeMovedFor : words.willLose;
  return `${words.gone(opponent.name)} ${then}`;
}

function useBlocked() {
  const canBlock = me.value && !me.value.onlyTournamentId;
  const loaded = useLoad(
    async (options) => (canBlock ? (await social.listBlocked({}, options)).players : undefined),
    [],
  );
  const set = async (playerId: string, blocked: boolean) => {
    await social.block({ playerId, blocked });
    loaded.reload();
  };
  return { players: loaded.value, set, unblock: useTask((id: string) => set(id, false)) };
}

export function BlockButton({ player }: { player: Player }) {
  const { players, set, unblock } = useBlocked();
  if (!players || player.kind === PlayerKind.HOUSE_BOT) return null;
  return players.some(({ id }) => id === player.id) ? (
    <Button onClick={() => unblock.run(player.id)}>{words.unblock}</Button>
  ) : (
    <ConfirmButton
      question={words.blockAsk(player.name)}
      detail={words.blockDetail}
      onConfirm={() => set(player.id, true)}
    >
      {words.block}
    </ConfirmButton>
  );
}

export function BlockedPlayers() {
  const { players, unblock } = useBlocked();
  if (!players?.length) return null;
  return (
    <Panel title={words.blocked}>
      <ul class="rows">
        {players.map((player) => (
          <li key={player.id}>
            <PlayerLink player={player} />
            <Button size="small" onClick={() => unblock.run(player.id)}>
              {words.unblock}
            </Button>
          </li>
        ))}
      </ul>
      <Failure error={unblock.error} />
    </Panel>
  );
}
