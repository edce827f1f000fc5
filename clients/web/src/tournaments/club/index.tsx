/** A club's members and directors, at `#/club` or `#/club/ID`. */

import type { Club, Member } from "@pegboard/client/v1";
import { useState } from "preact/hooks";
import { foldForSearch, href, useLoad, useTask } from "../../shell";
import {
  Await,
  Button,
  ConfirmButton,
  Failure,
  Field,
  Form,
  Name,
  Panel,
  Screen,
  Table,
  Tabs,
  Tag,
} from "../../ui";
import { DialogButton } from "../director/actions";
import { words as desk } from "../director/words";
import { clubs } from "../live";
import { byName } from "../model";
import { words as shared } from "../words";
import { changeClub, type ClubProps } from "./changing";
import { Duplicates } from "./duplicates";
import { MemberDialog } from "./member";
import { clubName } from "./name";
import { words } from "./words";

const FEW = 12;

export function ClubScreen({ id }: { id: string }) {
  const loaded = useLoad(
    async (options) => {
      const all = (await clubs.listClubs({}, options)).clubs;
      const clubId = id || all.find(({ memberCount }) => memberCount > 0)?.id;
      return { all, club: (await clubs.getClub({ clubId }, options)).club as Club };
    },
    [id],
  );
  const host = (
    <Button kind="primary" href={href("tournaments", "new")}>
      {shared.hostOne}
    </Button>
  );
  return (
    <Screen
      title={loaded.value ? clubName(loaded.value.club) : shared.yourClub}
      lead={words.lead}
      actions={host}
    >
      <Await loaded={loaded}>
        {({ all, club }) => (
          <>
            {all.length > 1 && (
              <Tabs
                label={words.clubs}
                current={href("club", club.id)}
                tabs={all.map((each) => [href("club", each.id), clubName(each)])}
              />
            )}
            <Duplicates club={club} onChange={loaded.reload} />
            <Members club={club} onChange={loaded.reload} />
            <About club={club} onChange={loaded.reload} />
          </>
        )}
      </Await>
    </Screen>
  );
}

function Members(props: ClubProps) {
  const [wanted, setWanted] = useState("");
  const [open, setOpen] = useState<Member>();
  const people = byName(props.club.members).filter(({ mergedInto }) => !mergedInto);
  const name = ({ label, signedUp }: Member) => (
    <>
      <Name>{label}</Name> {signedUp && <Tag>{words.byPhone}</Tag>}
    </>
  );
  const manage = (member: Member) => (
    <Button size="small" label={`${desk.manage}: ${member.label}`} onClick={() => setOpen(member)}>
      {desk.manage}
    </Button>
  );
  const add = (
    <DialogButton
      text={words.addMember}
      dialog={(close) => <MemberDialog {...props} onClose={close} />}
    />
  );
  return (
    <Panel title={`${shared.players} (${people.length})`} actions={add}>
      {people.length > FEW && (
        <Field type="search" label={desk.find} value={wanted} onChange={setWanted} />
      )}
      <Table
        label={shared.players}
        rows={people.filter(({ label, memberNumber }) =>
          foldForSearch(`${label} ${memberNumber}`).includes(foldForSearch(wanted)),
        )}
        rowKey={(member) => member.id}
        empty={people.length > 0 ? desk.noneFound : words.nobodyYet}
        columns={[
          { title: shared.player, cell: name },
          { title: desk.member, cell: (member) => member.memberNumber },
          { title: words.status, cell: (member) => shared.statuses[member.status] },
          { title: words.changeOrMerge, cell: manage, isNumber: true },
        ]}
      />
      {open && <MemberDialog {...props} member={open} onClose={() => setOpen(undefined)} />}
    </Panel>
  );
}

function About(props: ClubProps) {
  const { club } = props;
  const [name, setName] = useState(club.name);
  const [typed, setTyped] = useState("");
  const setDirector = (playerName: string, isDirector: boolean) =>
    changeClub(props, { case: "setDirector", value: { playerName, isDirector } });
  const naming = useTask(() => changeClub(props, { case: "name", value: name }));
  const sharing = useTask(async () => {
    await setDirector(typed, true);
    setTyped("");
  });
  return (
    <div class="columns">
      <Panel title={desk.directors}>
        {club.directors.map((director) => (
          <div key={director.id} class="row between">
            <Name>{director.name}</Name>
            {director.id !== club.id && (
              <ConfirmButton
                size="small"
                label={`${desk.remove}: ${director.name}`}
                question={desk.removeAsk(director.name)}
                detail={desk.removeWarning}
                onConfirm={() => setDirector(director.name, false)}
              >
                {desk.remove}
              </ConfirmButton>
            )}
          </div>
        ))}
        <Form class="one-line" onSubmit={sharing.run}>
          <Field label={desk.anotherDirector} value={typed} onChange={setTyped} required />
          <Button submit isBusy={sharing.isBusy}>
            {desk.nameDirector}
          </Button>
        </Form>
        <Failure error={sharing.error} />
      </Panel>
      <Panel>
        <Form class="one-line" onSubmit={naming.run}>
          <Field label={words.clubName} value={name} onChange={setName} required maxLength={60} />
          <Button submit isBusy={naming.isBusy}>
            {words.save}
          </Button>
        </Form>
        <Failure error={naming.error} />
      </Panel>
    </div>
  );
}
