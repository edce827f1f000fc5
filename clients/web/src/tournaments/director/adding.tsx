/** Adding entrants, from a roster or one at a time. */

import type { DirectResponse } from "@pegboard/client/v1";
import { useRef, useState } from "preact/hooks";
import { client, useLoad, useTask } from "../../shell";
import { words as common } from "../../shell/words";
import {
  Button,
  CancelButton,
  Choice,
  Dialog,
  Failure,
  Field,
  Form,
  Notice,
  Select,
} from "../../ui";
import { tournaments, useLive } from "../live";
import { announce, Notes, DialogButton, useDirect } from "./actions";
import { SignInCode } from "./entrant";
import { FileButton } from "./file-button";
import { words } from "./words";

export function AddingTools() {
  const { model, link, show } = useLive();
  const importRoster = async (data: Uint8Array, fileName: string) => {
    const answer = await tournaments.importRoster({ tournament: model.id, data, fileName });
    show(answer.state);
    announce(words.imported(answer.entered.length), answer.notes);
  };
  return (
    <div class="row tools">
      <FileButton text={words.importRoster} accept=".csv,.xlsx,.tsv,.txt" onFile={importRoster} />
      <DialogButton text={words.addPlayer} dialog={(close) => <AddEntrant onClose={close} />} />
      {model.active.length > 0 && <Button href={link("slips")}>{words.printSlips}</Button>}
    </div>
  );
}

/** The dialog stays open after each entrant, because people arrive in a queue. */
export function AddEntrant({ onClose }: { onClose: () => void }) {
  const { model } = useLive();
  const direct = useDirect();
  const [source, setSource] = useState<"list" | "server" | "house">("list");
  const [name, setName] = useState("");
  const [memberNumber, setMemberNumber] = useState("");
  const [chosenBot, setBot] = useState<string>();
  const [added, setAdded] = useState<{ name: string; answer: DirectResponse }>();
  const fields = useRef<HTMLDivElement>(null);
  const house = useLoad((options) => client.players.listHouseBots({}, options), []);
  const bots = house.value?.players.map((bot) => bot.name) ?? [];
  const bot = chosenBot ?? bots[0] ?? "";

  const task = useTask(async () => {
    setAdded(undefined);
    const value = source === "house" ? bot : name;
    const who = { case: source === "list" ? "name" : "playerName", value } as const;
    const answer = await direct({ case: "addEntrant", value: { who, memberNumber } });
    setAdded({ name: answer.code?.name ?? value, answer });
    setName((typed) => (typed === name ? "" : typed));
    setMemberNumber((typed) => (typed === memberNumber ? "" : typed));
    fields.current?.querySelector("input")?.focus();
  });
  return (
    <Dialog title={model.isRegistering ? words.addPlayer : words.addLatecomer} onClose={onClose}>
      <Form onSubmit={task.run}>
        <div class="stack" ref={fields}>
          {source === "house" ? (
            <Select
              label={words.houseBot}
              value={bot}
              onChange={setBot}
              options={bots.map((each) => [each, each])}
            />
          ) : (
            <Field
              label={words.playerName}
              hint={source === "list" ? words.listHint : words.serverHint}
              value={name}
              onChange={setName}
              required
              maxLength={32}
              autocomplete="off"
            />
          )}
          {source === "list" && (
            <Field label={words.memberOptional} value={memberNumber} onChange={setMemberNumber} />
          )}
        </div>
        <Choice
          label={words.whoIsIt}
          value={source}
          onChange={setSource}
          options={[
            ["list", words.fromList],
            ["server", words.fromServer],
            ["house", words.houseBot],
          ]}
        />
        <Failure error={task.error} />
        <div class="row end">
          <CancelButton text={added ? words.done : common.cancel} />
          <Button submit kind="primary" isBusy={task.isBusy}>
            {words.add}
          </Button>
        </div>
      </Form>
      {added && (
        <Notice kind="good">
          <strong>{words.isIn(added.name)}</strong>
          <Notes notes={added.answer.notes} />
        </Notice>
      )}
      {added?.answer.code && <SignInCode code={added.answer.code.code} />}
    </Dialog>
  );
}
