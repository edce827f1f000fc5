/** A director gives an entrant's versions to the new account of the same person. */

import type { Ladder } from "@pegboard/client/v1";
import { useState } from "preact/hooks";
import { goLater, href } from "../shell";
import { Button, Confirm, Field } from "../ui";
import { ladders } from "./service";
import { words } from "./words";

export function HandOver(props: { ladder: Ladder; oldName: string; reload: () => void }) {
  const { ladder, oldName } = props;
  const [isAsking, setAsking] = useState(false);
  const [newName, setNewName] = useState("");
  const handOver = async () => {
    const change = { case: "handOver", value: { oldName, newName } } as const;
    const goOn = goLater();
    await ladders.changeLadder({ ladderId: ladder.id, change });
    goOn(href("ladder", ladder.id));
    props.reload();
  };
  return (
    <>
      <Button onClick={() => setAsking(true)}>{words.handOver}</Button>
      {isAsking && (
        <Confirm
          title={words.handOver}
          action={words.handOverNow}
          onConfirm={handOver}
          onClose={() => setAsking(false)}
        >
          <p>{words.handOverDetail(oldName)}</p>
          <Field label={words.newName} value={newName} onChange={setNewName} />
        </Confirm>
      )}
    </>
  );
}
