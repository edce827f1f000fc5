/** The end of a game, and what to do next. */

import type { MatchUpdate } from "@pegboard/client";
import type { ComponentChildren } from "preact";
import { fairGames, unfairMatches } from "../matches/fairness";
import { namesIn, opponentIn } from "../matches/followed";
import { act, liveMatches } from "../matches/mine";
import { startMatch } from "../matches/starting";
import { words as matchWords } from "../matches/words";
import { client, href, needPlayer, useTask } from "../shell";
import { wordGameResult, wordMatchResult } from "../table/results";
import { of, type Scene } from "../table/scene";
import { Button, Failure, Notice } from "../ui";
import { useTally } from "./tally";
import { words } from "./words";

interface Props {
  update: MatchUpdate;
  scene: Scene;
  /** The button for the match's next game. */
  moveOn: ComponentChildren;
}

export function Outcome({ update, scene: { result, matchResult, gameNumber }, moveOn }: Props) {
  const { match, seat } = update;
  const names = namesIn(match);
  const tally = useTally(match, gameNumber);
  const winner = matchResult ? matchResult.winner : result?.winner;
  let headline = winner === undefined ? words.noWinner : words.wins(of(names, winner));
  if (winner !== undefined && winner === seat) headline = words.youWin;
  const isSeries = (match.options?.games ?? 1) > 1;
  const sides = seat ? [1, 0] : [0, 1];

  return (
    <div class="outcome">
      <h2>{headline}</h2>
      <div>
        {result && <p>{wordGameResult(result, names)}</p>}
        {matchResult && (isSeries || !result) && <p>{wordMatchResult(matchResult, names)}</p>}
        {(match.rematchOf || (isSeries && !matchResult)) && (
          <p class="soft">
            {words.tally(sides.map((side) => `${of(names, side)} ${tally[side] ?? 0}`).join(", "))}
          </p>
        )}
      </div>
      <div class="row">
        {moveOn}
        {matchResult && <NextActions update={update} />}
        {result && matchResult && (
          <Button href={href("replay", match.id, gameNumber)}>{words.review}</Button>
        )}
      </div>
      {match.id in unfairMatches.value ? (
        <Notice kind="bad">{matchWords.unfair}</Notice>
      ) : (
        fairGames.value[match.id]?.includes(gameNumber) && (
          <p class="checked">✓ {match.seeded ? words.checkedSeeded : words.checked}</p>
        )
      )}
    </div>
  );
}

function NextActions({ update }: { update: MatchUpdate }) {
  const { match } = update;
  const rematch = useTask(() =>
    startMatch((options) => client.matches.rematch({ matchId: match.id }, options), needPlayer),
  );
  const offer = liveMatches.value.find((each) => each.match.rematchOf === match.id);
  const decline = useTask(async () => offer && act(offer, { case: "decline", value: {} }));
  if (match.tournament) {
    return (
      <Button kind="primary" href={href("t", match.tournament.tournamentId)}>
        {words.toTournament}
      </Button>
    );
  }
  if (update.seat === undefined) return <Button href={href("lobby")}>{words.toLobby}</Button>;
  const isOffered = offer?.prompt?.ask.case === "ready" && !rematch.isBusy;
  return (
    <>
      <p class="asked" role="status">
        {isOffered && matchWords.offersRematch(opponentIn(update)?.name ?? "")}
      </p>
      <Button
        kind="primary"
        disabled={decline.isBusy}
        isBusy={rematch.isBusy}
        onClick={rematch.run}
      >
        {words.rematch}
      </Button>
      {isOffered && (
        <Button isBusy={decline.isBusy} onClick={decline.run}>
          {matchWords.decline}
        </Button>
      )}
      <Failure error={rematch.error ?? decline.error} />
    </>
  );
}
