import { wantsTips } from "../game/tips";
import { playBot } from "../matches/starting";
import { useTask } from "../shell";
import { Button, Failure, Panel, Screen } from "../ui";
import { Rules } from "./rules";
import { words } from "./words";

export function Learn() {
  const practise = useTask(() => {
    wantsTips.value = true;
    return playBot("random");
  });
  return (
    <Screen title={words.title} isNarrow>
      <Panel>
        <Rules />
      </Panel>
      <Failure error={practise.error} />
      <Button kind="primary" size="large" isBusy={practise.isBusy} onClick={practise.run}>
        {words.practise}
      </Button>
    </Screen>
  );
}
