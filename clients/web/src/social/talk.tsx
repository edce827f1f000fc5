import type { MatchUpdate } from "@pegboard/client";
import { PlayerKind, type Phrase, type Remark } from "@pegboard/client/v1";
import { useEffect, useState } from "preact/hooks";
import { namesIn, opponentIn } from "../matches/followed";
import { useLoad, useTask } from "../shell";
import { of } from "../table/scene";
import { Button, Checkbox, Dialog, Failure, Field, Form, Name } from "../ui";
import { BlockButton } from "./people";
import { dismiss, isMuted, news, social } from "./service";
import { words } from "./words";
import "./social.css";

const SHOWN_MS = 8000;
const LONGEST = 200;

export interface Talk {
  remarks: Remark[];
  /** What the opponent has just said. */
  latest?: string;
  reload: () => void;
}

/** Undefined for a spectator, and against the house. */
export function useTalk(update: MatchUpdate): Talk | undefined {
  const matchId = update.match.id;
  const canTalk = update.seat !== undefined && opponentIn(update)?.kind !== PlayerKind.HOUSE_BOT;
  const loaded = useLoad(
    async (options) => (canTalk ? (await social.getTalk({ matchId }, options)).remarks : []),
    [matchId],
  );
  const [isFresh, setFresh] = useState(false);
  const item = news.value.find(({ kind }) => kind.case === "talkIn" && kind.value === matchId);
  useEffect(() => {
    if (!item) return;
    dismiss([item]);
    loaded.reload();
    setFresh(true);
  }, [item?.id]);
  const remarks = (loaded.value ?? []).filter(({ seat }) => seat === update.seat || !isMuted.value);
  useEffect(() => {
    const timer = setTimeout(() => setFresh(false), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [isFresh, remarks.length]);

  const theirs = remarks.filter(({ seat }) => seat !== update.seat).at(-1);
  const latest = isFresh && theirs ? wordRemark(theirs) : undefined;
  return canTalk ? { remarks, latest, reload: loaded.reload } : undefined;
}

export function TalkDialog(props: { update: MatchUpdate; talk: Talk; onClose: () => void }) {
  const { update, talk } = props;
  const [typed, setTyped] = useState("");
  const say = useTask(async (said: { text: string } | { phrase: Phrase }) => {
    await social.say({ matchId: update.match.id, ...said });
    if ("text" in said) setTyped("");
    talk.reload();
  });
  const opponent = opponentIn(update);
  return (
    <Dialog title={words.talk} onClose={props.onClose}>
      {talk.remarks.length > 0 && (
        <div class="talk" role="log" tabIndex={0} aria-label={words.talk}>
          <div>
            {talk.remarks.map((remark) => (
              <p>
                <b>
                  <Name>{of(namesIn(update.match), remark.seat)}</Name>
                </b>{" "}
                <Name>{wordRemark(remark)}</Name>
              </p>
            ))}
          </div>
        </div>
      )}
      <div class="row">
        {words.phrases.map(([phrase, text]) => (
          <Button size="small" onClick={() => say.run({ phrase })}>
            {text}
          </Button>
        ))}
      </div>
      <Form class="one-line" onSubmit={() => say.run({ text: typed })}>
        <Field
          label={words.message}
          value={typed}
          onChange={setTyped}
          maxLength={LONGEST}
          autocomplete="off"
          autoCorrect="on"
          required
        />
        <Button submit isBusy={say.isBusy}>
          {words.send}
        </Button>
      </Form>
      <Failure error={say.error} />
      <div class="row between">
        <Checkbox
          label={words.mute}
          value={isMuted.value}
          onChange={(value) => (isMuted.value = value)}
        />
        {opponent && <BlockButton player={opponent} />}
      </div>
    </Dialog>
  );
}

function wordRemark({ phrase, text }: Remark): string {
  return words.phrases.find(([each]) => each === phrase)?.[1] ?? text;
}
