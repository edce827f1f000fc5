import { Bracket, RoundKind, type Entrant, type Pairing, type Round } from "@pegboard/client/v1";
import { enterMatch } from "../matches/starting";
import { me } from "../shell";
import { Button, Name, Notice } from "../ui";
import { firstDealer, nextGame, openTables, pairingOf, type TournamentModel } from "./model";
import { useLive } from "./live";
import { Report } from "./report";
import { resultSentence, roundName, spoken, startTime } from "./wording";
import { words } from "./words";

/** Shows an entrant where to play next, or what they are waiting for. */
export function NextGame({ you }: { you: Entrant }) {
  const { model } = useLive();
  const { latest } = model;
  if (latest && model.isOnPaper) return <OnPaper you={you} />;
  const pairing = pairingOf(latest, you.number);
  const game = pairing && nextGame(pairing);
  const isOn = latest && pairing?.table && !pairing.decided;
  return (
    <>
      {model.tournament.paused && <Notice kind="warning">{words.pausedNotice}</Notice>}
      <section class="next-game baize stack" aria-live="polite">
        {isOn ? <Seating round={latest} pairing={pairing} /> : <Waiting pairing={pairing} />}
      </section>
      {latest?.begun && pairing?.overTheBoard && game && (
        <Report key={`${pairing.id}/${game.number}`} pairing={pairing} game={game} />
      )}
    </>
  );
}

/** Nobody reports a game on paper, so this can show only where the night begins. */
function OnPaper({ you }: { you: Entrant }) {
  const { model } = useLive();
  const [first] = model.gamesOf(you.number).filter(({ opponent }) => opponent);
  const card = model.card(you.number);
  return (
    <section class="next-game baize stack">
      <h2 class="eyebrow">
        {card ? words.cardIsIn : first ? roundName(first.round) : words.notInRound}
      </h2>
      {card ? (
        <p class="headline">{spoken(card)}</p>
      ) : (
        first && (
          <div class="seating">
            <p class="table-number">
              <small>{words.table}</small> {first.pairing.table}
            </p>
            <p class="opponent">
              <small>{words.against}</small> <Name>{model.name(first.opponent)}</Name>
            </p>
          </div>
        )
      )}
      {!card && <p class="soft">{first ? words.onPaperAdvice : words.askForSeat}</p>}
    </section>
  );
}

function Seating({ round, pairing }: { round: Round; pairing: Pairing }) {
  const { model } = useLive();
  const you = model.state.yourEntrant;
  const side = pairing.entrants.indexOf(you);
  const opponent = model.name(pairing.entrants[1 - side]);
  const game = nextGame(pairing);
  const [won = 0, lost = 0] = [side, 1 - side].map((each) => pairing.tallies[each]?.wins);
  return (
    <>
      <h2 class="eyebrow">
        {words.nextGame} · {roundName(round)}
      </h2>
      <div class="seating">
        <p class="table-number">
          <small>{words.table}</small> {pairing.table}
        </p>
        <div>
          <p class="opponent">
            <small>{words.against}</small> <Name>{opponent}</Name>
          </p>
          {game && (
            <p>
              {firstDealer(round, pairing, game) === you ? words.youDeal : words.theyDeal(opponent)}
            </p>
          )}
          {pairing.extraFor === you && <p>{words.extraGame}</p>}
          {game && pairing.gameCount > 1 && <p>{words.series(game.number, won, lost)}</p>}
        </div>
      </div>
      {!round.begun ? (
        <p class="soft">{words.waitForWord}</p>
      ) : pairing.overTheBoard ? (
        <p class="soft">{words.withRealCards}</p>
      ) : model.you?.player?.id !== me.value?.id ? (
        <Notice kind="warning">{words.otherSignIn}</Notice>
      ) : (
        game?.matchId &&
        !model.tournament.paused && (
          <Button kind="primary" size="large" onClick={() => enterMatch(game.matchId)}>
            {words.goToGame}
          </Button>
        )
      )}
    </>
  );
}

function Waiting({ pairing }: { pairing: Pairing | undefined }) {
  const { model } = useLive();
  const { latest } = model;
  const [headline, detail] = situation(model, pairing);
  const playing = latest ? openTables(latest).length : 0;
  return (
    <>
      <p class="eyebrow">{latest ? roundName(latest) : <Name>{model.you?.name}</Name>}</p>
      <h2 class="headline">{headline}</h2>
      <p>{detail}</p>
      {playing > 0 && <p class="soft">{words.stillPlaying(playing)}</p>}
    </>
  );
}

/** In a double elimination, one bracket may wait a round for the other. */
function isStillIn(model: TournamentModel): boolean {
  const you = model.state.yourEntrant;
  const last = model.knockout
    .map((round) => pairingOf(round, you))
    .filter(Boolean)
    .at(-1);
  return !!last?.bracket && (last.winner === you || last.bracket === Bracket.WINNERS);
}

function situation(model: TournamentModel, pairing: Pairing | undefined): [string, string] {
  const { latest } = model;
  if (!latest)
    return [
      words.youAreIn,
      model.settings.startTime ? words.startsAt(startTime(model.settings)) : words.waitForStart,
    ];
  const isKnockout = latest.bracketSize > 0;
  if (!pairing) {
    if (latest.kind === RoundKind.TIE_BREAK) return [words.notInRound, words.tieBreakOnly];
    if (isKnockout && isStillIn(model)) return [words.notInRound, words.pairedNext];
    if (isKnockout) return [words.youAreOut, words.followBracket];
    if (latest.kind === RoundKind.MAKE_UP) return [words.notInRound, words.makeUpOnly];
    return [
      words.notInRound,
      model.tournament.hasRoomForLatecomer ? words.pairedNext : words.askForSeat,
    ];
  }
  if (!pairing.table) {
    if (!pairing.winner) return [words.youSitOut, words.pairedNext];
    return [words.youHaveBye, isKnockout ? words.goThrough : words.byeWorth];
  }
  const hasWon = pairing.winner === model.state.yourEntrant;
  const result = pairing.gameCount === 1 ? pairing.games[0]?.result : undefined;
  const wins = pairing.tallies.map((tally) => tally.wins).sort((a, b) => b - a);
  return [
    hasWon ? words.youWon : pairing.winner || result ? words.youLost : words.drawn,
    result ? resultSentence(model, pairing, result) : words.inGames(wins.join("–")),
  ];
}
