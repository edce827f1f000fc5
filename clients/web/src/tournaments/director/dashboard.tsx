/** The director's first screen. Its top always says what to do next. */

import { Entry, RoundKind, type Round } from "@pegboard/client/v1";
import type { ComponentChildren } from "preact";
import { href } from "../../shell";
import { Button, Panel, Share } from "../../ui";
import { isDisputed, openTables, pairingOf, tables, type TournamentModel } from "../model";
import { useLive } from "../live";
import { Files } from "../files";
import { NextGame } from "../next-game";
import { WhoIsIn } from "../now";
import { Winners } from "../winners";
import { formatName, roundName } from "../wording";
import { words as shared } from "../words";
import { ActionButton, DialogButton } from "./actions";
import { AddEntrant, AddingTools } from "./adding";
import { canPairAgain, PairAgain } from "./pair-again";
import { Results } from "./results";
import { words } from "./words";

const START = { case: "start", value: {} } as const;

export function Dashboard() {
  const { model } = useLive();
  const { latest, you } = model;
  if (model.isRegistering) return <BeforeStart />;
  return (
    <>
      {model.isFinished ? <AfterEnd /> : latest && <Running round={latest} />}
      <Results />
      {you && !you.withdrawn && !model.isFinished && (
        <div class="columns">
          <NextGame you={you} />
        </div>
      )}
    </>
  );
}

function NextAction(props: { title: string; advice: string; children: ComponentChildren }) {
  return (
    <section class="step baize">
      <div aria-live="polite">
        <h2>{props.title}</h2>
        <p class="soft">{props.advice}</p>
      </div>
      <div class="row">{props.children}</div>
    </section>
  );
}

function BeforeStart() {
  const { model, code } = useLive();
  const { settings, active } = model;
  const isReady = active.length > 1;
  const plan = `${shared.playerCount(active.length)}. ${formatName(settings)}.`;
  const venue = settings.overTheBoard ? words.startWithCards : words.startOnline;
  return (
    <>
      <NextAction
        title={isReady ? words.startWhenReady : words.getPlayers}
        advice={isReady ? words.startAdvice : words.getPlayersAdvice}
      >
        <ActionButton
          kind="primary"
          size="large"
          disabled={!isReady}
          act={START}
          done={words.started}
          ask={[words.startAsk, `${plan} ${settings.forBots ? "" : venue} ${words.startWarning}`]}
        >
          {words.start}
        </ActionButton>
      </NextAction>
      <div class="columns">
        <Panel title={`${shared.whoIsIn} (${active.length})`}>
          <AddingTools />
          <WhoIsIn />
        </Panel>
        {settings.entry !== Entry.ROSTER && (
          <Panel title={settings.forBots ? words.codeForBots : words.letThemScan}>
            <Share to={href("t", code)} code={code} />
          </Panel>
        )}
      </div>
    </>
  );
}

function Running({ round }: { round: Round }) {
  const { model, link } = useLive();
  const { paused } = model.tournament;
  const name = roundName(round);
  const pause = (
    <ActionButton
      kind={paused ? "primary" : "plain"}
      act={{ case: "pause", value: { paused: !paused } }}
      done={paused ? words.resumed : words.pausedDone}
    >
      {paused ? words.resume : words.pause}
    </ActionButton>
  );
  return (
    <>
      <NextAction title={headline(model, round)} advice={advice(model, round)}>
        {!round.begun && !paused && (
          <ActionButton kind="primary" size="large" act={START} done={words.roundStarted(name)}>
            {words.startRound}
          </ActionButton>
        )}
        {pause}
      </NextAction>
      <div class="row tools">
        <Button href={link("print", round.number)}>{words.printPairings}</Button>
        <DialogButton
          text={words.addLatecomer}
          dialog={(close) => <AddEntrant onClose={close} />}
        />
        {canPairAgain(round) && (
          <DialogButton
            key={round.number}
            text={words.pairAgain}
            dialog={(close) => <PairAgain round={round} onClose={close} />}
          />
        )}
        <ActionButton
          act={{ case: "finish", value: {} }}
          done={words.finishedDone}
          ask={[words.finishAsk, words.finishWarning]}
        >
          {words.finish}
        </ActionButton>
      </div>
    </>
  );
}

function headline(model: TournamentModel, round: Round): string {
  if (model.tournament.paused) return shared.paused;
  if (!round.begun) return words.isPaired(roundName(round));
  const all = tables(round).length;
  return words.tablesDone(roundName(round), all - openTables(round).length, all);
}

function advice(model: TournamentModel, round: Round): string {
  if (model.tournament.paused) return words.pausedAdvice;
  const open = openTables(round);
  const disputes = open.filter((pairing) => pairing.games.some(isDisputed));
  if (disputes.length > 0) return words.settle(disputes.map(({ table }) => table).join(", "));
  const late = model.active.filter(({ number }) => !pairingOf(round, number));
  if (late.length > 0 && round.kind === RoundKind.MAIN && canPairAgain(round)) {
    return words.cameLate(late.length);
  }
  if (!round.begun) return words.isPairedAdvice;
  return open.some((pairing) => pairing.overTheBoard) ? words.enterAdvice : words.onlineAdvice;
}

function AfterEnd() {
  const { model, link } = useLive();
  const { seasonId } = model.tournament;
  return (
    <div class="columns">
      <div class="stack">
        <Winners />
        <p class="soft">{words.afterEnd}</p>
        <div class="row">
          <Button href={link("standings")}>{shared.standings}</Button>
          {seasonId && <Button href={href("season", seasonId)}>{shared.seasonStandings}</Button>}
          {model.wasCutShort && (
            <ActionButton act={START} done={words.resumed}>
              {words.reopen}
            </ActionButton>
          )}
        </div>
      </div>
      <Files />
    </div>
  );
}
