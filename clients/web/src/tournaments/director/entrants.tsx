import type { Entrant } from "@pegboard/client/v1";
import { useState } from "preact/hooks";
import { href, foldForSearch } from "../../shell";
import { Button, Dialog, Field, Name, Panel, Share, Table, Tag } from "../../ui";
import { byName } from "../model";
import { useLive } from "../live";
import { words as shared } from "../words";
import { DialogButton } from "./actions";
import { AddingTools } from "./adding";
import { EntrantDialog } from "./entrant";
import { words } from "./words";

const FEW = 12;

export function Entrants() {
  const { model, code } = useLive();
  const [wanted, setWanted] = useState("");
  const [open, setOpen] = useState<number>();
  const opened = model.entrant(open);
  const { entrants } = model.state;
  const rows = byName(entrants).filter(({ name, memberNumber }) =>
    foldForSearch(`${name} ${memberNumber}`).includes(foldForSearch(wanted)),
  );
  const name = (entrant: Entrant) => (
    <>
      <Name>{entrant.name}</Name>{" "}
      {entrant.withdrawn && <Tag kind="warning">{shared.withdrawn}</Tag>}{" "}
      {entrant.isAnchor && <Tag>{words.anchor}</Tag>}
      {entrant.overTheBoard && <Tag>{shared.realCards}</Tag>}
    </>
  );
  const manage = (entrant: Entrant) => (
    <Button
      size="small"
      label={`${words.manage}: ${entrant.name}`}
      onClick={() => setOpen(entrant.number)}
    >
      {words.manage}
    </Button>
  );
  const invitation = model.takesEntries && (
    <DialogButton
      text={words.showJoinCode}
      dialog={(close) => (
        <Dialog title={shared.scanToJoin} onClose={close}>
          <Share to={href("t", code)} code={code} />
        </Dialog>
      )}
    />
  );
  return (
    <Panel title={shared.players} actions={invitation}>
      <AddingTools />
      {entrants.length > FEW && (
        <Field type="search" label={words.find} value={wanted} onChange={setWanted} />
      )}
      <Table
        label={shared.players}
        rows={rows}
        rowKey={(entrant) => entrant.number}
        empty={entrants.length > 0 ? words.noneFound : shared.nobodyYet}
        columns={[
          { title: shared.player, cell: name },
          { title: words.member, cell: (entrant) => entrant.memberNumber },
          { title: words.codeAndMore, cell: manage, isNumber: true },
        ]}
      />
      {opened && <EntrantDialog entrant={opened} onClose={() => setOpen(undefined)} />}
    </Panel>
  );
}
