import { useState } from "preact/hooks";
import { useTask } from "../../shell";
import { Button, Dialog, Failure, Field, Form } from "../../ui";
import { useLive } from "../live";
import { DialogButton, useDirect } from "./actions";
import { words } from "./words";

export function Announce() {
  return <DialogButton text={words.announce} dialog={(close) => <Writing onClose={close} />} />;
}

function Writing({ onClose }: { onClose: () => void }) {
  const standing = useLive().model.tournament.announcement;
  const [typed, setTyped] = useState("");
  const direct = useDirect();
  const send = useTask(async (text: string) => {
    await direct({ case: "announce", value: { text } });
    onClose();
  });
  return (
    <Dialog title={words.announce} onClose={onClose}>
      <Form onSubmit={() => send.run(typed)}>
        <Field
          label={words.announcement}
          hint={words.announcementHint}
          value={typed}
          onChange={setTyped}
          maxLength={200}
          autoCorrect="on"
          required
        />
        <Failure error={send.error} />
        <div class="row end">
          {standing && <Button onClick={() => send.run("")}>{words.takeDown}</Button>}
          <Button submit kind="primary" isBusy={send.isBusy}>
            {words.sendAnnouncement}
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
