/** What is printed: a round's pairings, and the slips with sign-in codes. */

import type { ComponentChildren } from "preact";
import { href, linkForOthers, useLoad, useTitle } from "../../shell";
import { worksOnlyHere } from "../../shell/server";
import { words as common } from "../../shell/words";
import { Await, Button, Name, Notice, QrCode } from "../../ui";
import { byName, pairingOf, SIDES, tables } from "../chart";
import { tournaments, useLive } from "../live";
import { LeftOver } from "../pairings";
import { aloneName, roundName, sideScore } from "../wording";
import { words as shared } from "../words";
import { words } from "./words";

const TABLES_AT_A_GLANCE = 10;

function Paper(props: { title: string; advice?: string; children: ComponentChildren }) {
  const { chart, link } = useLive();
  useTitle(`${props.title} · ${chart.settings.name}`);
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
          <Name>{chart.settings.name}</Name> · {props.title}
        </h1>
        {props.children}
      </div>
    </div>
  );
}

export function PairingsSheet({ number = 0 }: { number?: number }) {
  const { chart } = useLive();
  const round = chart.state.rounds[number - 1] ?? chart.latest;
  if (!round) return <Paper title={shared.pairings}>{shared.notPaired}</Paper>;
  const seats = byName(chart.state.entrants).flatMap(({ number, name }) => {
    const pairing = pairingOf(round, number);
    return pairing ? [{ name, seat: pairing.table || aloneName(pairing) }] : [];
  });
  return (
    <Paper title={roundName(round)}>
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
                    <Name>{chart.name(pairing.entrants[side])}</Name>
                  </td>
                  <td class="blank">{sideScore(pairing, side)}</td>
                </>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <LeftOver round={round} />
      {tables(round).length > TABLES_AT_A_GLANCE && (
        <section class="seat-finder">
          <h2>{words.findTable}</h2>
          {seats.map(({ name, seat }) => (
            <p>
              <Name>{name}</Name> <strong>{seat}</strong>
            </p>
          ))}
        </section>
      )}
    </Paper>
  );
}

/** The server's own sheet is in English, and has inline styles that this page may not show. */
export function Slips() {
  const { chart } = useLive();
  const loaded = useLoad(
    (options) => tournaments.listCodes({ tournament: chart.id }, options),
    [chart.active.length],
  );
  const address = linkForOthers("");
  return (
    <Paper title={words.slips} advice={words.slipsAdvice}>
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
                  <QrCode text={linkForOthers(href("sign-in", code, chart.id))} />
                </li>
              ))}
            </ul>
          )
        }
      </Await>
    </Paper>
  );
}
