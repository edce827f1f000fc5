/** `#/join/CODE`: taking the seat that a friend has offered. */

import { Counting } from "@pegboard/client/v1";
import { CodeBox } from "../frame/codes";
import { SignInOptions } from "../frame/naming";
import { client, go, href, isNamed, useLoad } from "../shell";
import { Failure, Loading, Panel, Screen } from "../ui";
import { enterMatch } from "./starting";
import { words } from "./words";

export function Join({ code }: { code: string }) {
  const { error } = useLoad(
    async (options) => {
      if (!isNamed.value) return;
      const invitation = { case: "joinCode", value: code } as const;
      const match = (await client.matches.joinMatch({ invitation }, options)).update?.match;
      if (!match) return;
      // The player has not seen the options yet, so ratings, clocks and manual counting need
      // consent.
      const isPlain =
        !match.rated && !match.options?.clock && match.options?.counting === Counting.AUTOMATIC;
      if (isPlain) enterMatch(match.id, { replace: true });
      else go(href("match", match.id), { replace: true });
    },
    [code, isNamed.value],
  );
  return (
    <Screen title={error ? words.noSeat : words.invited} isNarrow>
      <Panel>
        <Failure error={error} />
        {!isNamed.value ? (
          <SignInOptions action={words.sitDown} />
        ) : error ? (
          <CodeBox />
        ) : (
          <Loading />
        )}
      </Panel>
    </Screen>
  );
}
