import type { Match } from "@pegboard/client/v1";
import type { ComponentChildren } from "preact";
import { Name } from "../ui";
import { wordTerms } from "./terms";
import { words } from "./words";

interface Props {
  matches: readonly Match[];
  empty: string;
  /** Goes before the terms. */
  note?: (match: Match) => ComponentChildren;
  action: (match: Match) => ComponentChildren;
}

export function MatchRows({ matches, empty, note, action }: Props) {
  if (matches.length === 0) return <p class="empty">{empty}</p>;
  return (
    <ul class="match-rows">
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
          {player ? <Name>{player.name}</Name> : <i class="soft">{words.emptySeat}</i>}
          {rating && <span class="soft"> ({Math.round(rating.rating)})</span>}
        </>
      ))}
    </p>
  );
}
