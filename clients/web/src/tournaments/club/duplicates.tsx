import type { Member } from "@pegboard/client/v1";
import { useTask } from "../../shell";
import { Button, Failure, Notice } from "../../ui";
import { changeClub, type Change, type ClubProps } from "./changing";
import { words } from "./words";

/** Asks about each person who joined by phone under a name like a member's. */
export function Duplicates(props: ClubProps & { only?: (member: Member) => boolean }) {
  const { members } = props.club;
  const task = useTask((change: Change) => changeClub(props, change));
  const inDoubt = members.filter(
    (member) => member.mayBe.length > 0 && (props.only?.(member) ?? true),
  );
  return (
    <>
      {inDoubt.map(({ id: memberId, label, mayBe }) => (
        <Notice key={memberId} kind="warning">
          <p>{words.mayBeAMember(label)}</p>
          <div class="row">
            {members
              .filter(({ id }) => mayBe.includes(id))
              .map((kept) => (
                <Button
                  size="small"
                  onClick={() =>
                    task.run({ case: "mergeMembers", value: { memberId, intoId: kept.id } })
                  }
                >
                  {words.itIs(kept.label)}
                </Button>
              ))}
            <Button
              size="small"
              onClick={() =>
                task.run({ case: "editMember", value: { memberId, isDistinct: true } })
              }
            >
              {words.somebodyElse}
            </Button>
          </div>
        </Notice>
      ))}
      <Failure error={task.error} />
    </>
  );
}
