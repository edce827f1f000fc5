/** A player's first tab, which shows how to enter or what to do now. */

import { cancellable } from "../shell";
import { ConfirmButton, Name, Panel } from "../ui";
import { byName } from "./model";
import { Join } from "./join";
import { tournaments, useLive } from "./live";
import { NextGame } from "./next-game";
import { Scorecard } from "./scorecard";
import { Standings } from "./standings";
import { Winners } from "./winners";
import { words } from "./words";

export function Now() {
  const { model } = useLive();
  const { you } = model;
  const isIn = you && !you.withdrawn;
  return (
    <div class="columns now">
      <div class="stack">
        {model.isFinished ? <Winners /> : isIn ? <NextGame you={you} /> : <Join />}
      </div>
      <div class="stack">
        {model.isRegistering ? (
          <Panel title={words.whoIsIn}>
            <WhoIsIn />
          </Panel>
        ) : you ? (
          <Scorecard number={you.number} />
        ) : (
          <Standings isBrief />
        )}
        {isIn && !model.isFinished && <Withdraw />}
      </div>
    </div>
  );
}

/** Everyone who has entered. */
export function WhoIsIn() {
  const { model } = useLive();
  if (model.active.length === 0) return <p class="empty">{words.nobodyYet}</p>;
  return (
    <ul class="name-tags">
      {byName(model.active).map((entrant) => (
        <li key={entrant.number} class={entrant === model.you ? "own" : ""}>
          <Name>{entrant.name}</Name>
        </li>
      ))}
    </ul>
  );
}

function Withdraw() {
  const { model, show } = useLive();
  const withdraw = async () =>
    show((await tournaments.withdraw({ tournament: model.id }, await cancellable())).state);
  return (
    <div class="row middle">
      <ConfirmButton
        kind="quiet"
        question={words.withdrawAsk}
        detail={model.isRegistering ? words.withdrawEarly : words.withdrawWarning}
        action={words.withdraw}
        onConfirm={withdraw}
      >
        {words.withdrawMe}
      </ConfirmButton>
    </div>
  );
}
