import { client, useLoad } from "../shell";
import { words as common } from "../shell/words";
import { Choice } from "../ui";
import { chosenBot } from "./starting";
import { words } from "./words";

export function BotChoice() {
  const { value } = useLoad(
    (options) => client.players.listHouseBots({}, { ...options, signed: false }),
    [],
  );
  const names = value?.players.map(({ name }) => name) ?? [chosenBot.value];
  return (
    <Choice
      label={words.whichBot}
      hint={words.bots[chosenBot.value]}
      options={names.map((name) => [name, common.houseBots[name] ?? name] as const)}
      value={chosenBot.value}
      onChange={(name) => (chosenBot.value = name)}
    />
  );
}
