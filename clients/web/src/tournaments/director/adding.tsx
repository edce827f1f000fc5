/** Adding entrants, from a roster or one at a time. */

import { MemberStatus, type DirectResponse } from "@pegboard/client/v1";
import { useId, useRef, useState } from "preact/hooks";
import { client, href, isRefusal, useLoad, useTask } from "../../shell";
import { words as common } from "../../shell/words";
import {
  Button,
  CancelButton,
  Checkbox,
  Choice,
  Dialog,
  Failure,
  Field,
  Form,
  Notice,
  Select,
} from "../../ui";
import { useLive } from "../live";
import { Notes, DialogButton, useDirect } from "./actions";
import { SignInCode } from "./entrant";
import { absentFrom, useClub, WhoIsHere } from "./members";
import { ImportRoster } from "./roster";
import { words } from "./words";

export function AddingTools() {
  const { model, link } = useLive();
  const club = useClub();
  const hasOthers = absentFrom(model, club.value).length > 0;
  return (
    <div class="row tools">
      {hasOthers && (
        <DialogButton
          kind="primary"
          text={words.tickWhoIsHere}
          dialog={(close) => <WhoIsHere club={club.value} onClose={close} />}
        />
      )}
      <ImportRoster />
      <DialogButton text={words.addPlayer} dialog={(close) => <AddEntrant onClose={close} />} />
      {model.active.length > 0 && <Button href={link("slips")}>{words.printSlips}</Button>}
      {club.value && <Button href={href("club", club.value.id)}>{words.theClub}</Button>}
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
  const [partner, setPartner] = useState("");
  const [isGuest, setGuest] = useState(false);
  const [doubt, setDoubt] = useState<{
    question: string;
    name: string;
    memberId: string;
    whoIs: Record<string, string>;
  }>();
  const [chosenBot, setBot] = useState<string>();
  const [added, setAdded] = useState<{ name: string; answer: DirectResponse }>();
  const fields = useRef<HTMLDivElement>(null);
  const absent = absentFrom(model, useClub().value);
  const absentList = useId();
  const house = useLoad((options) => client.players.listHouseBots({}, options), []);
  const bots = house.value?.players.map((bot) => bot.name) ?? [];
  const bot = chosenBot ?? bots[0] ?? "";

  const task = useTask(async (whoIs: Record<string, string> = {}) => {
    setAdded(undefined);
    setDoubt(undefined);
    const value = source === "house" ? bot : name;
    const who = { case: source === "list" ? "name" : "playerName", value } as const;
    const status = isGuest ? MemberStatus.GUEST : undefined;
    let answer: DirectResponse;
    try {
      answer = await direct({
        case: "addEntrant",
        value: { who, memberNumber, partner, status, whoIs },
      });
    } catch (error) {
      if (!isRefusal(error, "MEMBER_IN_DOUBT")) throw error;
      const { name: inDoubt = "", member_id: memberId = "" } = error.facts;
      setDoubt({ question: error.message, name: inDoubt, memberId, whoIs });
      return;
    }
    setPartner("");
    setGuest(false);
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
              maxLength={60}
              autocomplete="off"
              list={source === "list" ? absentList : undefined}
            />
          )}
          <datalist id={absentList}>
            {absent.map(({ id, label }) => (
              <option key={id} value={label} />
            ))}
          </datalist>
          {source === "list" && (
            <>
              <Field label={words.memberOptional} value={memberNumber} onChange={setMemberNumber} />
              {model.settings.overTheBoard && (
                <Field
                  label={words.partnerOptional}
                  value={partner}
                  onChange={setPartner}
                  maxLength={60}
                />
              )}
              <Checkbox label={words.isGuest} value={isGuest} onChange={setGuest} />
            </>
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
        {doubt && (
          <Notice kind="warning">
            <p>
              {doubt.question} {!doubt.memberId && words.typeInFull}
            </p>
            <div class="row">
              {doubt.memberId && (
                <Button
                  size="small"
                  onClick={() => task.run({ ...doubt.whoIs, [doubt.name]: doubt.memberId })}
                >
                  {words.samePerson}
                </Button>
              )}
              <Button
                size="small"
                onClick={() => task.run({ ...doubt.whoIs, [doubt.name]: "new" })}
              >
                {words.newPerson}
              </Button>
            </div>
          </Notice>
        )}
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
