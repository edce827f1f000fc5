import type { Match, MatchList } from "@pegboard/client/v1";
import type { ComponentChildren } from "preact";
import { client, usePages } from "../shell";
import { Await, More, PlayerLink } from "../ui";
import { wordTerms } from "./terms";
import { words } from "./words";

interface Props {
  empty: string;
  /** Text to show before the match's options. */
  note?: (match: Match) => ComponentChildren;
  action: (match: Match) => ComponentChildren;
}

interface Source {
  list: MatchList;
  playerId?: string;
  refreshSeconds?: number;
}

/** One of the server's lists, a page at a time. */
export function ListedMatches({ list, playerId, refreshSeconds, ...rows }: Props & Source) {
  const paged = usePages(
    (pageToken) => client.matches.listMatches({ list, playerId, pageToken }),
    [list, playerId],
    refreshSeconds,
  );
  return (
    <>
      <Await loaded={paged}>
        {(pages) => <MatchRows matches={pages.flatMap((page) => page.matches)} {...rows} />}
      </Await>
      <More of={paged} />
    </>
  );
}

export function MatchRows({ matches, empty, note, action }: Props & { matches: readonly Match[] }) {
  if (matches.length === 0) return <p class="empty">{empty}</p>;
  return (
    <ul class="rows">
      {matches.map((match) => (
        <li key={match.id}>
          <div>
            <Players match={match} />
            <small>
              {note?.(match)} {match.tournament?.tournamentName ?? wordTerms(match)}
            </small>
          </div>
          {action(match)}
        </li>
      ))}
    </ul>
  );
}

export function Players({ match }: { match: Match }) {
  return (
    <p class="players">
      {match.seats.map(({ player, rating }, seat) => (
        <>
          {seat > 0 && <span class="soft"> {words.against} </span>}
          {player ? <PlayerLink player={player} /> : <i class="soft">{words.emptySeat}</i>}
          {rating && <span class="soft"> ({Math.round(rating.rating)})</span>}
        </>
      ))}
    </p>
  );
}
