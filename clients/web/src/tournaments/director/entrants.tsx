import type { Entrant } from "@pegboard/client/v1";
import { useState } from "preact/hooks";
import { href, plainly } from "../../shell";
import { Button, Dialog, Field, Name, Panel, Share, Table, Tag } from "../../ui";
import { byName } from "../chart";
import { useLive } from "../live";
import { words as shared } from "../words";
import { Opener } from "./acts";
import { AddingTools } from "./adding";
import { EntrantDialog } from "./entrant";
import { words } from "./words";

const FEW = 12;

export function Entrants() {
  const { chart, code } = useLive();
  const [wanted, setWanted] = useState("");
  const [open, setOpen] = useState<number>();
  const opened = chart.entrant(open);
  const { entrants } = chart.state;
  const rows = byName(entrants).filter(({ name, memberNumber }) =>
    plainly(`${name} ${memberNumber}`).includes(plainly(wanted)),
  );
  const name = (entrant: Entrant) => (
    <>
      <Name>{entrant.name}</Name>{" "}
      {entrant.withdrawn && <Tag kind="warning">{shared.withdrawn}</Tag>}{" "}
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
  const invitation = chart.takesEntries && (
    <Opener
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
          { title: words.member, cell: (entrant) => entrant.memberNumber, isExtra: true },
          { title: words.codeAndMore, cell: manage, isNumber: true },
        ]}
      />
      {opened && <EntrantDialog entrant={opened} onClose={() => setOpen(undefined)} />}
    </Panel>
  );
}
