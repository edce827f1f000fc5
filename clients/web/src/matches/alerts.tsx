/** Alerts on every screen: an invitation, a game that waits for a move, or an unfair deal. */

import type { MatchUpdate } from "@pegboard/client";
import { PlayerKind, Stage } from "@pegboard/client/v1";
import { useEffect, useState } from "preact/hooks";
import { route, useTask } from "../shell";
import { words as common } from "../shell/words";
import { NewsAlerts } from "../social/news";
import { Button, Failure, Notice } from "../ui";
import { unfairMatches } from "./fairness";
import { opponentIn } from "./followed";
import { act, liveMatches } from "./mine";
import { enterMatch } from "./starting";
import { wordTerms } from "./terms";
import { words } from "./words";
import "./matches.css";

const MOST_AT_ONCE = 2;

export function Alerts() {
  const [dismissed, setDismissed] = useState<string[]>([]);
  const dismiss = (key: string) => setDismissed([...dismissed, key]);
  const onScreen = route.value[0] === "match" ? route.value[1] : undefined;
  const waiting = liveMatches.value
    .filter(
      (update) => needsAlert(update, onScreen) && !dismissed.includes(update.prompt?.id ?? ""),
    )
    .sort((a, b) => Number(!a.match.tournament) - Number(!b.match.tournament));
  const faults = Object.entries(unfairMatches.value).filter(([id]) => !dismissed.includes(id));
  return (
    <>
      {faults.map(([matchId, fault]) => (
        <Notice kind="bad">
          <b>{words.unfair}</b> {fault}{" "}
          <Button size="small" onClick={() => dismiss(matchId)}>
            {common.understood}
          </Button>
        </Notice>
      ))}
      {waiting.slice(0, MOST_AT_ONCE).map((update) => (
        <MatchAlert
          key={update.match.id}
          update={update}
          onLater={() => dismiss(update.prompt?.id ?? "")}
        />
      ))}
      <NewsAlerts />
    </>
  );
}

function needsAlert(update: MatchUpdate, onScreen: string | undefined): boolean {
  const { match, prompt } = update;
  const opponent = opponentIn(update);
  const isShown = onScreen !== undefined && [match.id, match.rematchOf].includes(onScreen);
  const nobodyWaits = opponent?.kind === PlayerKind.HOUSE_BOT && !match.options?.clock;
  return Boolean(prompt && opponent && !isShown && (match.tournament ?? !nobodyWaits));
}

function MatchAlert({ update, onLater }: { update: MatchUpdate; onLater: () => void }) {
  const { match } = update;
  const { tournament } = match;
  const name = opponentIn(update)?.name ?? "";
  const isInvitation = match.stage === Stage.INVITATION;
  const decline = useTask(() => act(update, { case: "decline", value: {} }));
  useEffect(() => {
    // A browser refuses to vibrate, and logs an error, until the page has been touched.
    if (tournament && "vibrate" in navigator && navigator.userActivation.hasBeenActive) {
      navigator.vibrate([150, 80, 150]);
    }
  }, []);

  let headline = words.yourMove(name);
  if (isInvitation) headline = (match.rematchOf ? words.offersRematch : words.invites)(name);
  const isOwn = update.seat === 0 && !match.rematchOf;
  if (isInvitation && (tournament ?? isOwn)) headline = words.yourGame(name);
  return (
    <div class="match-alert" role="alert">
      <div>
        <b>{headline}</b>
        <small>
          {tournament ? words.place(tournament.round, tournament.table) : wordTerms(match)}
        </small>
      </div>
      <div class="row">
        <Button
          kind="primary"
          size="small"
          disabled={decline.isBusy}
          onClick={() => enterMatch(match.id)}
        >
          {isInvitation && !tournament ? words.accept : words.toTable}
        </Button>
        {isInvitation && !tournament && (
          <Button size="small" isBusy={decline.isBusy} onClick={decline.run}>
            {words.decline}
          </Button>
        )}
        <Button kind="quiet" size="small" disabled={decline.isBusy} onClick={onLater}>
          {words.later}
        </Button>
      </div>
      <Failure error={decline.error} />
    </div>
  );
}
