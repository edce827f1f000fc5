/** A rotation's whole schedule, and a scorecard for each player, to print before the first game. */

import type { Entrant, Round } from "@pegboard/client/v1";
import { Name } from "../../ui";
import { useLive } from "../live";
import { byName, isQualifying, pairingOf } from "../model";
import { seatName } from "../wording";
import { words as shared } from "../words";
import { Printout } from "./printouts";
import { words } from "./words";

export function Scorecards() {
  const { model } = useLive();
  const rounds = model.state.rounds.filter(isQualifying);
  const entrants = byName(model.active);
  if (rounds.length === 0) return <Printout title={words.schedule}>{shared.notPaired}</Printout>;
  return (
    <Printout title={words.schedule} advice={words.scorecardsAdvice}>
      <p>
        {words.scheduleKey} {shared.seatKey}
      </p>
      <table class="schedule">
        <thead>
          <tr>
            <th scope="col">{shared.game}</th>
            {rounds.map(({ number }) => (
              <th scope="col">{number}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {entrants.map(({ number, name }) => (
            <tr key={number}>
              <th scope="row">
                <Name>{name}</Name>
              </th>
              {rounds.map((round) => (
                <td>{seatName(pairingOf(round, number), number)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <div class="blank-cards">
        {entrants.map((entrant) => (
          <BlankCard key={entrant.number} entrant={entrant} rounds={rounds} />
        ))}
      </div>
    </Printout>
  );
}

function BlankCard({ entrant: { number, name }, rounds }: { entrant: Entrant; rounds: Round[] }) {
  const { model } = useLive();
  const lines = rounds.flatMap((round) => {
    const pairing = pairingOf(round, number);
    return pairing
      ? Array.from({ length: pairing.gameCount || 1 }, () => ({ round, pairing }))
      : [];
  });
  return (
    <section>
      <h2>
        <Name>{name}</Name>{" "}
        <small>
          · <Name>{model.settings.name}</Name>
        </small>
      </h2>
      <table>
        <thead>
          <tr>
            {["#", shared.table, shared.opponent, shared.pointsShort, "+", "−"].map((title) => (
              <th scope="col">{title}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {lines.map(({ round, pairing }) => {
            const mark = pairing.gameCount === 0 || pairing.extraFor === number ? "×" : "";
            const opponent = pairing.entrants.find((each) => each !== number);
            return (
              <tr>
                <td>{round.number}</td>
                <td>{seatName(pairing, number)}</td>
                <td>
                  {opponent ? (
                    <Name>{model.name(opponent)}</Name>
                  ) : (
                    !pairing.winner && shared.sitsOut
                  )}
                </td>
                <td>{mark}</td>
                <td>{mark}</td>
                <td>{mark}</td>
              </tr>
            );
          })}
        </tbody>
        <tfoot>
          <tr>
            <th scope="row" colSpan={3}>
              {words.byTotals}
            </th>
            <td />
            <td />
            <td />
          </tr>
          <tr>
            <th scope="row" colSpan={3}>
              {words.winsAndSpread}
            </th>
            <td />
            <td colSpan={2} />
          </tr>
        </tfoot>
      </table>
    </section>
  );
}
