import { RoundKind, type Entrant, type Pairing, type Round } from "@pegboard/client/v1";
import { enterMatch } from "../matches/starting";
import { Button, Name, Notice } from "../ui";
import { firstDealer, nextGame, openTables, pairingOf, type TournamentModel } from "./model";
import { useLive } from "./live";
import { Report } from "./report";
import { resultSentence, roundName } from "./wording";
import { words } from "./words";

/** Shows an entrant where to play next, or what they are waiting for. */
export function NextGame({ you }: { you: Entrant }) {
  const { model } = useLive();
  const { latest } = model;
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
          {game && pairing.gameCount > 1 && <p>{words.series(game.number, won, lost)}</p>}
        </div>
      </div>
      {!round.begun ? (
        <p class="soft">{words.waitForWord}</p>
      ) : pairing.overTheBoard ? (
        <p class="soft">{words.withRealCards}</p>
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

function situation(model: TournamentModel, pairing: Pairing | undefined): [string, string] {
  const { latest } = model;
  if (!latest) return [words.youAreIn, words.waitForStart];
  const isKnockout = latest.kind === RoundKind.KNOCKOUT;
  if (!pairing) {
    if (isKnockout) return [words.youAreOut, words.followBracket];
    return [words.notInRound, latest.kind === RoundKind.MAIN ? words.pairedNext : words.makeUpOnly];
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
