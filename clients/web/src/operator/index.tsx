/** `#/operator`: managing the server's players and matches. */

import { CodeBox } from "../frame/codes";
import { href, isOperator, route } from "../shell";
import { words as common } from "../shell/words";
import { Panel, Screen, Tabs } from "../ui";
import { Backups } from "./backups";
import { Matches } from "./matches";
import { Players } from "./players";
import { words } from "./words";

export function Operator() {
  const [, part, name = ""] = route.value;
  if (!isOperator.value) {
    return (
      <Screen title={common.operatorDashboard} isNarrow>
        <Panel>
          <p>{words.howToSignIn}</p>
          <p>
            <code>pegboard-server operator</code>
          </p>
          <CodeBox label={words.code} hint={words.codeHint} />
        </Panel>
      </Screen>
    );
  }
  const [players, matches] = [href("operator"), href("operator", "matches")];
  const backups = href("operator", "backups");
  const current = part === "matches" ? matches : part === "backups" ? backups : players;
  return (
    <Screen title={common.operatorDashboard}>
      <Tabs
        label={common.operatorDashboard}
        current={current}
        tabs={[
          [players, words.players],
          [matches, words.matches],
          [backups, words.backups],
        ]}
      />
      {current === players && <Players key={name} name={name} />}
      {current === matches && <Matches />}
      {current === backups && <Backups />}
    </Screen>
  );
}
