/** Codes that people type, scan or paste with their links. Their lengths tell them apart. */

import { SignUpMode } from "@pegboard/client/v1";
import { useEffect, useState } from "preact/hooks";
import { isUnfinished, recentTournaments } from "../home/entered";
import { cancellable, go, goLater, href, me, route, useTask } from "../shell";
import { signUpMode } from "../shell/server";
import { signIn } from "../shell/signing-in";
import { words } from "../shell/words";
import { Button, Failure, Field, Form, Loading, Panel, Screen } from "../ui";

const LENGTHS = { match: 6, tournament: 8, ladder: 9, signIn: 10 };

interface Props {
  label?: string;
  hint?: string;
  onUsed?: () => void;
}

export function CodeBox({ label = words.code, hint = words.codeHint, onUsed }: Props) {
  const [typed, setTyped] = useState("");
  const task = useTask(async () => {
    const [, inLink] = /#\/(?:join|t|ladder|sign-in)\/([^/]+)/.exec(typed) ?? [];
    const code = (inLink ?? typed).replace(/[\s\p{Pd}]/gu, "").toUpperCase();
    if (code.length === LENGTHS.match) go(href("join", code));
    else if (code.length === LENGTHS.tournament) go(href("t", code));
    else if (code.length === LENGTHS.ladder) go(href("ladder", code));
    else if (code.length === LENGTHS.signIn) {
      const goOn = goLater();
      await cancellable(); // The call is not aborted once it is sent, which would waste the code.
      const tournamentId = (await signIn(code)) || (await tonight());
      if (tournamentId) goOn(href("t", tournamentId));
      else if (route.value[0] === "sign-in") go(href());
    } else throw new Error(words.codeLength);
    setTyped("");
    onUsed?.();
  });
  return (
    <Form class="one-line code-box" onSubmit={task.run}>
      <Field
        label={label}
        value={typed}
        onChange={setTyped}
        autocomplete="off"
        autocapitalize="characters"
        spellcheck={false}
      />
      <Button submit isBusy={task.isBusy}>
        {words.codeGo}
      </Button>
      {task.error ? <Failure error={task.error} /> : hint && <small>{hint}</small>}
      {!me.value && signUpMode.value === SignUpMode.CODE && <small>{words.notTheSignUpCode}</small>}
    </Form>
  );
}

/** The id of the player's newest tournament, if it is unfinished or is the one that was named. */
async function tonight(named?: string): Promise<string | undefined> {
  const [newest] = await recentTournaments();
  if (!newest) return named;
  return isUnfinished(newest) || newest.id === named ? newest.id : undefined;
}

/** `#/sign-in/CODE`, perhaps with a tournament's id after it. */
export function SignIn({ code, tournamentId }: { code?: string; tournamentId?: string }) {
  const task = useTask(async (secret: string, wanted?: string) => {
    go(href("sign-in"), { replace: true }); // Keep the secret code out of the history.
    const goOn = goLater();
    // A slip lasts all season, so the tournament that it names may be weeks old.
    const id = (await signIn(secret)) || (await tonight(wanted));
    goOn(id ? href("t", id) : href(), { replace: true });
  });
  useEffect(() => {
    if (code) task.run(code, tournamentId);
  }, [code]);
  return (
    <Screen title={words.signIn} isNarrow>
      <Failure error={task.error} />
      {code || task.isBusy ? (
        <Loading />
      ) : (
        <Panel>
          <CodeBox />
        </Panel>
      )}
    </Screen>
  );
}
