import type { ComponentType } from "preact";
import { useEffect, useState } from "preact/hooks";
import { words } from "../shell/words";
import { Button, Loading, Screen } from "../ui";

/** A screen that is fetched when it is first shown. */
export function lazy(load: () => Promise<ComponentType>): ComponentType {
  let Loaded: ComponentType | undefined;
  return function Lazy() {
    const [state, setState] = useState<"loading" | "loaded" | "failed">("loading");
    useEffect(() => {
      load().then(
        (component) => {
          Loaded = component;
          setState("loaded");
        },
        () => setState("failed"),
      );
    }, []);
    if (Loaded) return <Loaded />;
    if (state === "loading") return <Loading />;
    // The server was away, or has been upgraded and no longer has the file.
    return (
      <Screen title={words.notLoaded} isNarrow>
        <Button onClick={() => location.reload()}>{words.reload}</Button>
      </Screen>
    );
  };
}
