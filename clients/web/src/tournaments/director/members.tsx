/** The club, as a tournament's desk needs it: ticking who is here, and spotting one person twice. */

import { MemberStatus, type Club, type Member } from "@pegboard/client/v1";
import { useState } from "preact/hooks";
import { foldForSearch, useLoad, useTask, type Loaded } from "../../shell";
import { Button, CancelButton, Checkbox, Dialog, Failure, Field, Form } from "../../ui";
import { Duplicates } from "../club/duplicates";
import { clubs, useLive } from "../live";
import { byName, type TournamentModel } from "../model";
import { words as shared } from "../words";
import { useDirect } from "./actions";
import { words } from "./words";

const FEW = 24;

export function useClub(): Loaded<Club | undefined> {
  const { tournament, state } = useLive().model;
  return useLoad(
    async (options) => (await clubs.getClub({ clubId: tournament.clubId }, options)).club,
    [tournament.clubId, state.entrants.length],
  );
}

/** The club's people who have not entered. */
export function absentFrom(model: TournamentModel, club: Club | undefined): Member[] {
  const members = club?.members ?? [];
  const entered = new Set(
    model.state.entrants.flatMap((each) => [each.player?.id, each.partner?.id]),
  );
  for (const { id, mergedInto } of members) if (entered.has(id)) entered.add(mergedInto);
  return byName(members).filter(
    ({ id, mergedInto, status }) =>
      !mergedInto && !entered.has(id) && status !== MemberStatus.FORMER,
  );
}

export function WhoIsHere({ club, onClose }: { club?: Club; onClose: () => void }) {
  const absent = absentFrom(useLive().model, club);
  const direct = useDirect();
  const [ticked, setTicked] = useState<string[]>([]);
  const [wanted, setWanted] = useState("");
  const task = useTask(async () => {
    await direct(
      { case: "enterMembers", value: { memberIds: ticked } },
      words.imported(ticked.length),
    );
    onClose();
  });
  const about = ({ memberNumber, status }: Member) =>
    [memberNumber, status !== MemberStatus.MEMBER && shared.statuses[status]]
      .filter(Boolean)
      .join(" · ");
  return (
    <Dialog title={words.whoIsHere} onClose={onClose}>
      <Form onSubmit={task.run}>
        {absent.length > FEW && (
          <Field type="search" label={words.find} value={wanted} onChange={setWanted} />
        )}
        <div class="ticks">
          {absent
            .filter(({ label }) => foldForSearch(label).includes(foldForSearch(wanted)))
            .map((member) => (
              <Checkbox
                key={member.id}
                label={member.label}
                hint={about(member)}
                value={ticked.includes(member.id)}
                onChange={(isHere) =>
                  setTicked(
                    isHere ? [...ticked, member.id] : ticked.filter((id) => id !== member.id),
                  )
                }
              />
            ))}
        </div>
        <Failure error={task.error} />
        <div class="row end">
          <Button kind="quiet" onClick={() => setTicked(absent.map(({ id }) => id))}>
            {words.tickAll}
          </Button>
          <CancelButton />
          <Button submit kind="primary" disabled={ticked.length === 0} isBusy={task.isBusy}>
            {words.enterThem(ticked.length)}
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}

/** Asks about anyone who joined tonight by phone and may be a member already. */
export function TonightsDuplicates() {
  const { entrants } = useLive().model.state;
  const club = useClub();
  const isHere = (member: Member) => entrants.some(({ player }) => player?.id === member.id);
  return club.value ? <Duplicates club={club.value} only={isHere} onChange={club.reload} /> : null;
}
