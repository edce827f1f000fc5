import type { Ladder } from "@pegboard/client/v1";
import { useState } from "preact/hooks";
import { lastLadder } from "../home/entered";
import { goLater, href, useTask } from "../shell";
import { Button, ConfirmButton, Failure, Field, Panel, saveFile, Share } from "../ui";
import { ladders } from "./service";
import { SettingsForm } from "./settings";
import { words } from "./words";

type Change = NonNullable<Parameters<typeof ladders.changeLadder>[0]>["change"];

export function Directing(props: { ladder: Ladder; isOpen: boolean; reload: () => void }) {
  const { ladder } = props;
  const [name, setName] = useState("");
  const change = async (made: Change) => {
    const goOn = goLater();
    const answer = await ladders.changeLadder({ ladderId: ladder.id, change: made });
    if (answer.ladder) {
      props.reload();
    } else {
      lastLadder.value = null;
      goOn(href("ladders"));
    }
  };
  const byName = useTask(async (what: "addDirector" | "removeDirector" | "restoreEntrant") => {
    await change({ case: what, value: name });
    setName("");
  });
  const saveMarks = useTask(async () => {
    const { csv } = await ladders.exportLadder({ ladderId: ladder.id });
    // Decoding may drop the mark by which Excel knows UTF-8.
    saveFile("marks.csv", new Blob(["\ufeff", csv.replace(/^\ufeff/, "")], { type: "text/csv" }));
  });
  return (
    <div class="columns">
      <div class="stack">
        {props.isOpen && (
          <Panel title={words.invite}>
            <Share to={href("ladder", ladder.entryCode || ladder.id)} code={ladder.entryCode} />
          </Panel>
        )}
        <Panel>
          <div class="row">
            <Button onClick={saveMarks.run}>{words.marks}</Button>
            {props.isOpen && (
              <ConfirmButton
                question={words.freeze}
                detail={words.freezeDetail}
                onConfirm={() => change({ case: "freeze", value: true })}
              >
                {words.freeze}
              </ConfirmButton>
            )}
            <ConfirmButton
              question={words.delete}
              detail={words.deleteDetail}
              onConfirm={() => change({ case: "delete", value: true })}
            >
              {words.delete}
            </ConfirmButton>
          </div>
          <Failure error={saveMarks.error} />
          <p>{words.directedBy(ladder.directors.map((each) => each.name).join(", "))}</p>
          <Field label={words.playerName} value={name} onChange={setName} />
          <div class="row">
            <Button size="small" onClick={() => byName.run("addDirector")}>
              {words.addDirector}
            </Button>
            <Button size="small" onClick={() => byName.run("removeDirector")}>
              {words.removeDirector}
            </Button>
            <Button size="small" onClick={() => byName.run("restoreEntrant")}>
              {words.restore}
            </Button>
          </div>
          <Failure error={byName.error} />
        </Panel>
      </div>
      <Panel title={words.settings}>
        <SettingsForm
          key={String(ladder.settings?.deadline?.seconds)}
          now={ladder.settings}
          action={words.save}
          onSave={(value) => change({ case: "settings", value })}
        />
      </Panel>
    </div>
  );
}
