/** What is printed: a round's pairings, and the slips with sign-in codes. */

import type { Round } from "@pegboard/client/v1";
import type { ComponentChildren } from "preact";
import { href, linkForOthers, useLoad, useTitle } from "../../shell";
import { worksOnlyHere } from "../../shell/server";
import { words as common } from "../../shell/words";
import { Await, Button, Name, Notice, QrCode } from "../../ui";
import { byName, pairingOf, SIDES, tables } from "../model";
import { tournaments, useLive } from "../live";
import { Unpaired } from "../pairings";
import { unpairedLabel, roundName, sideScore } from "../wording";
import { words as shared } from "../words";
import { words } from "./words";

const MOST_BOXES = 9;
const MOST_TABLES_WITHOUT_INDEX = 10;

export function Printout(props: { title: string; advice?: string; children: ComponentChildren }) {
  const { model, link } = useLive();
  useTitle(`${props.title} · ${model.settings.name}`);
  return (
    <div class="screen stack printout">
      <div class="row unprinted">
        <Button kind="primary" onClick={print}>
          {words.print}
        </Button>
        <Button href={link()}>{shared.back}</Button>
        <small>{props.advice}</small>
      </div>
      <div class="paper stack">
        <h1>
          <Name>{model.settings.name}</Name> · {props.title}
        </h1>
        {props.children}
      </div>
    </div>
  );
}

export function PairingsSheet({ number = 0 }: { number?: number }) {
  const { model } = useLive();
  const round = model.state.rounds[number - 1] ?? model.latest;
  if (!round) return <Printout title={shared.pairings}>{shared.notPaired}</Printout>;
  const seats = byName(model.state.entrants).flatMap(({ number, name }) => {
    const pairing = pairingOf(round, number);
    return pairing ? [{ name, seat: pairing.table || unpairedLabel(pairing) }] : [];
  });
  const games = Math.max(...round.pairings.map((pairing) => pairing.gameCount));
  return (
    <Printout title={roundName(round)}>
      {games > 1 && games <= MOST_BOXES ? (
        <GameBoxes round={round} games={games} />
      ) : (
        <table>
          <thead>
            <tr>
              {[shared.table, shared.dealsFirst, shared.score, shared.opponent, shared.score].map(
                (title) => (
                  <th scope="col">{title}</th>
                ),
              )}
            </tr>
          </thead>
          <tbody>
            {tables(round).map((pairing) => (
              <tr>
                <th scope="row">{pairing.table}</th>
                {SIDES.map((side) => (
                  <>
                    <td>
                      <Name>{model.name(pairing.entrants[side])}</Name>
                    </td>
                    <td class="blank">{sideScore(pairing, side)}</td>
                  </>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      )}
      <Unpaired round={round} />
      {tables(round).length > MOST_TABLES_WITHOUT_INDEX && (
        <section class="seat-finder">
          <h2>{words.findTable}</h2>
          {seats.map(({ name, seat }) => (
            <p>
              <Name>{name}</Name> <strong>{seat}</strong>
            </p>
          ))}
        </section>
      )}
    </Printout>
  );
}

/** A row for each player, with a box for each game and one for the games that they won. */
function GameBoxes({ round, games }: { round: Round; games: number }) {
  const { model } = useLive();
  const numbers = Array.from({ length: games }, (_, index) => index + 1);
  return (
    <table class="games">
      <thead>
        <tr>
          {[shared.table, shared.player, ...numbers.map(words.gameNumber), words.gamesWon].map(
            (title) => (
              <th scope="col">{title}</th>
            ),
          )}
        </tr>
      </thead>
      {tables(round).map((pairing) => (
        <tbody key={pairing.id}>
          {SIDES.map((side) => (
            <tr>
              {side === 0 && (
                <th scope="rowgroup" rowSpan={2}>
                  {pairing.table}
                </th>
              )}
              <td>
                <Name>{model.name(pairing.entrants[side])}</Name>
                {side === 0 && <small> · {shared.dealsFirst}</small>}
              </td>
              {numbers.map((number) => (
                <td class="blank">{pairing.games[number - 1]?.result?.scores[side]}</td>
              ))}
              <td class="blank">{sideScore(pairing, side)}</td>
            </tr>
          ))}
        </tbody>
      ))}
    </table>
  );
}

/** The page draws its own slips, because the server's are in English and have inline styles. */
export function Slips() {
  const { model } = useLive();
  const loaded = useLoad(
    (options) => tournaments.listCodes({ tournament: model.id }, options),
    [model.active.length],
  );
  const address = linkForOthers("");
  return (
    <Printout title={words.slips} advice={words.slipsAdvice}>
      {worksOnlyHere(address) && <Notice kind="warning">{common.onlyHere}</Notice>}
      <Await loaded={loaded}>
        {({ codes }) =>
          codes.length === 0 ? (
            <p class="empty">{words.noSlips}</p>
          ) : (
            <ul class="slip-sheet">
              {byName(codes).map(({ name, code }) => (
                <li key={code}>
                  <div>
                    <h2>
                      <Name>{name}</Name>
                    </h2>
                    <p class="secret">{code}</p>
                    <p>{words.slipText(address.replace(/\/$/, ""))}</p>
                  </div>
                  <QrCode text={linkForOthers(href("sign-in", code, model.id))} />
                </li>
              ))}
            </ul>
          )
        }
      </Await>
    </Printout>
  );
}
