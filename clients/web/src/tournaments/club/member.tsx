/** Adding a member, or changing and merging one. */

import { MemberStatus, type Member } from "@pegboard/client/v1";
import { useState } from "preact/hooks";
import { isRefusal, useTask } from "../../shell";
import {
  Button,
  CancelButton,
  Choice,
  ConfirmButton,
  Dialog,
  Failure,
  Field,
  Form,
  Name,
  Select,
} from "../../ui";
import { words as desk } from "../director/words";
import { byName } from "../model";
import { words as shared } from "../words";
import { changeClub, type Change, type ClubProps } from "./changing";
import { words } from "./words";

const STATUSES = [
  MemberStatus.MEMBER,
  MemberStatus.VISITOR,
  MemberStatus.GUEST,
  MemberStatus.FORMER,
];

export function MemberDialog(props: ClubProps & { member?: Member; onClose: () => void }) {
  const { member, onClose } = props;
  const [name, setName] = useState(member?.name ?? "");
  const [memberNumber, setNumber] = useState(member?.memberNumber ?? "");
  const [status, setStatus] = useState(member?.status ?? MemberStatus.MEMBER);
  const change = async (wanted: Change) => {
    await changeClub(props, wanted);
    onClose();
  };
  const task = useTask((isNamesake: boolean) =>
    change(
      member
        ? { case: "editMember", value: { memberId: member.id, name, memberNumber, status } }
        : { case: "addMember", value: { name, memberNumber, status, isNamesake } },
    ),
  );
  return (
    <Dialog title={member?.label ?? words.addMember} onClose={onClose}>
      <Form onSubmit={() => task.run(false)}>
        <Field
          label={desk.playerName}
          value={name}
          onChange={setName}
          required
          maxLength={60}
          autocomplete="off"
        />
        <Field label={desk.memberOptional} value={memberNumber} onChange={setNumber} />
        <Choice
          label={words.status}
          value={status}
          onChange={setStatus}
          options={STATUSES.map((each) => [each, shared.statuses[each]])}
        />
        <Failure error={task.error} />
        <div class="row end">
          {isRefusal(task.error, "MEMBER_IN_DOUBT") && (
            <Button onClick={() => task.run(true)}>{words.addNamesake}</Button>
          )}
          <CancelButton />
          <Button submit kind="primary" isBusy={task.isBusy}>
            {words.save}
          </Button>
        </div>
      </Form>
      {member && <Merging {...props} member={member} change={change} />}
    </Dialog>
  );
}

function Merging({
  club,
  member,
  change,
}: ClubProps & { member: Member; change: (change: Change) => Promise<void> }) {
  const others = byName(club.members).filter(
    ({ id, mergedInto }) => id !== member.id && !mergedInto,
  );
  const [kept, setKept] = useState<Member>();
  const merge = (memberId: string, intoId = "") =>
    change({ case: "mergeMembers", value: { memberId, intoId } });
  const undoing = useTask(merge);
  return (
    <>
      <Select
        label={words.sameAs}
        value={kept}
        onChange={setKept}
        options={[
          [undefined, ""],
          ...others.map(
            (each) =>
              [
                each,
                each.memberNumber ? `${each.label} #${each.memberNumber}` : each.label,
              ] as const,
          ),
        ]}
      />
      {kept && (
        <ConfirmButton
          question={words.mergeAsk(member.label, kept.label)}
          detail={words.mergeWarning(kept.label)}
          onConfirm={() => merge(member.id, kept.id)}
        >
          {words.merge}
        </ConfirmButton>
      )}
      {club.members
        .filter(({ mergedInto }) => mergedInto === member.id)
        .map(({ id, name }) => (
          <div key={id} class="row between">
            <Name>{words.alsoKnownAs(name)}</Name>
            <Button size="small" onClick={() => undoing.run(id)}>
              {words.unmerge}
            </Button>
          </div>
        ))}
      <Failure error={undoing.error} />
    </>
  );
}
