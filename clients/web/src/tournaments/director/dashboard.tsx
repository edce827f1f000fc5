/** The director's first screen. Its top always says what to do next. */

import { Entry, RoundKind, type Round } from "@pegboard/client/v1";
import type { ComponentChildren } from "preact";
import { goLater, href, useTask } from "../../shell";
import { Button, Dialog, Failure, Panel, Share } from "../../ui";
import { isDisputed, openTables, pairingOf, tables, type TournamentModel } from "../model";
import { tournaments, useLive } from "../live";
import { Files } from "../files";
import { NextGame } from "../next-game";
import { WhoIsIn } from "../now";
import { Winners } from "../winners";
import { formatName, roundName, startTime } from "../wording";
import { words as shared } from "../words";
import { ActionButton, DialogButton } from "./actions";
import { Announce } from "./announce";
import { AddEntrant, AddingTools } from "./adding";
import { canPairAgain, PairAgain } from "./pair-again";
import { Cards } from "./cards";
import { TonightsDuplicates } from "./members";
import { CrossCheck, Reseat } from "./paper";
import { hasUnsavedResults, Results } from "./results";
import { words } from "./words";

const START = { case: "start", value: {} } as const;

export function Dashboard() {
  const { model } = useLive();
  const { latest, you } = model;
  if (model.isRegistering) return <BeforeStart />;
  return (
    <>
      {/* A mistyped card can change the winner, so this comes before the winner's name. */}
      {model.isFinished && <CrossCheck />}
      {model.isFinished ? (
        <AfterEnd />
      ) : model.isOnPaper ? (
        <OnPaper />
      ) : (
        latest && <Running round={latest} />
      )}
      <TonightsDuplicates />
      {!model.isFinished && <CrossCheck />}
      {model.isOnPaper ? (
        <>
          <Cards />
          <details class="more-settings">
            <summary>{words.enterByTable}</summary>
            <Results />
          </details>
        </>
      ) : (
        <>
          <Results />
          {model.state.cards.length > 0 && (
            <details class="more-settings">
              <summary>{words.cards}</summary>
              <Cards />
            </details>
          )}
        </>
      )}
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
  const startAdvice = settings.startTime
    ? words.startsByItself(startTime(settings))
    : model.isOnPaper
      ? words.startOnPaperAdvice
      : words.startAdvice;
  const venue = settings.overTheBoard ? words.startWithCards : words.startOnline;
  return (
    <>
      <NextAction
        title={isReady ? words.startWhenReady : words.getPlayers}
        advice={isReady ? startAdvice : words.getPlayersAdvice}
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
      <TonightsDuplicates />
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
        <MakeConsolation />
        <Announce />
        <Finish />
      </div>
    </>
  );
}

function OnPaper() {
  const { model, link } = useLive();
  const { cards, cardProblems } = model.state;
  const unseated = model.active.filter(
    ({ number }) => !model.card(number) && model.gamesOf(number).length === 0,
  );
  const cardsIn = model.active.length - model.awaited.length - unseated.length;
  let advice = cards.length === 0 ? words.printFirst : words.enterTheRest;
  if (unseated.length > 0) advice = words.reseatFirst(unseated.map(({ name }) => name).join(", "));
  if (cardProblems.length > 0) advice = words.crossCheckFirst;
  return (
    <>
      <NextAction title={words.cardsIn(cardsIn, model.active.length)} advice={advice}>
        <Button kind={cards.length === 0 ? "primary" : "plain"} href={link("scorecards")}>
          {words.printScorecards}
        </Button>
      </NextAction>
      <div class="row tools">
        <DialogButton
          text={words.addLatecomer}
          dialog={(close) => <AddEntrant onClose={close} />}
        />
        <DialogButton text={words.reseat} dialog={(close) => <Reseat onClose={close} />} />
        <Announce />
        <Finish />
      </div>
    </>
  );
}

/** Finishing would hide the round whose typed scores are not saved yet. */
function Finish() {
  const { model } = useLive();
  if (hasUnsavedResults(model)) {
    return (
      <DialogButton
        text={words.finish}
        dialog={(close) => (
          <Dialog title={words.unsavedTitle} onClose={close}>
            <p>{words.saveFirst}</p>
          </Dialog>
        )}
      />
    );
  }
  return (
    <ActionButton
      act={{ case: "finish", value: {} }}
      done={words.finishedDone}
      ask={[words.finishAsk, words.finishWarning]}
    >
      {words.finish}
    </ActionButton>
  );
}

function MakeConsolation() {
  const { id, tournament, settings, knockout } = useLive().model;
  const task = useTask(async () => {
    const goOn = goLater();
    const { state } = await tournaments.createConsolation({ tournament: id });
    goOn(href("t", state?.tournament?.id ?? id));
  });
  if (
    !settings.playoff ||
    knockout.length === 0 ||
    tournament.consolationId ||
    tournament.mainEventId
  )
    return null;
  return (
    <>
      <Button isBusy={task.isBusy} onClick={task.run}>
        {words.makeConsolation}
      </Button>
      <Failure error={task.error} />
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
  if (round.kind === RoundKind.TIE_BREAK) return words.tieBreakAdvice;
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
          <MakeConsolation />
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
