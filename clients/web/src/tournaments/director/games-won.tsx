/** A whole pairing of a bracket, entered as games won. */

import type { Pairing } from "@pegboard/client/v1";
import { useState } from "preact/hooks";
import { useTask } from "../../shell";
import { Button, Dialog, Failure, Name } from "../../ui";
import { useLive } from "../live";
import { SIDES } from "../model";
import { words as shared } from "../words";
import { useDirect } from "./actions";
import { words } from "./words";

export function GamesWon({ pairing }: { pairing: Pairing }) {
  const names = useLive().model.names(pairing);
  const direct = useDirect();
  const [isOpen, setOpen] = useState(false);
  const needed = (pairing.gameCount + 1) / 2;
  const task = useTask(async (winner: number, lost: number) => {
    const gamesWon = SIDES.map((side) => (side === winner ? needed : lost));
    const done = `${shared.wins(names[winner] ?? "")} ${needed}–${lost}`;
    await direct(
      { case: "enterResults", value: { results: [{ pairingId: pairing.id, gamesWon }] } },
      done,
    );
    setOpen(false);
  });
  return (
    <>
      <Button
        size="small"
        label={`${words.gamesWon}: ${shared.table} ${pairing.table}`}
        onClick={() => setOpen(true)}
      >
        {words.gamesWon}…
      </Button>
      {isOpen && (
        <Dialog
          title={`${words.gamesWon} · ${shared.table} ${pairing.table}`}
          onClose={() => setOpen(false)}
        >
          {SIDES.map((side) => (
            <div key={side} class="row between">
              <Name>{shared.wins(names[side])}</Name>
              <div class="row">
                {Array.from({ length: needed }, (_, lost) => (
                  <Button
                    label={`${names[side]} ${needed}–${lost}`}
                    isBusy={task.isBusy}
                    onClick={() => task.run(side, lost)}
                  >
                    {needed}–{lost}
                  </Button>
                ))}
              </div>
            </div>
          ))}
          <Failure error={task.error} />
        </Dialog>
      )}
    </>
  );
}
