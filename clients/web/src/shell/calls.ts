/** Making calls from a component. */

import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { isCancellation } from "./cancelling";
import { recheckIdentityAfter, me } from "./identity";
import { probeIfSlow } from "./server";
import { warnBeforeUnload } from "./unsaved";

export interface Loaded<T> {
  /** Undefined until the first answer. It stays while `reload` fetches the next. */
  value?: T;
  error?: unknown;
  reload: () => void;
}

/**
 * Fetches when `inputs` or the player change, and every `refreshSeconds` while the tab is visible.
 */
export function useLoad<T>(
  load: (options: { signal: AbortSignal }) => Promise<T>,
  inputs: unknown[],
  refreshSeconds = 0,
): Loaded<T> {
  const all = [...inputs, me.value?.token];
  const key = useMemo(() => ({}), all);
  const [state, setState] = useState<{ key?: object; round?: number; value?: T; error?: unknown }>(
    {},
  );
  const [round, setRound] = useState(0);
  const reload = () => setRound((last) => last + 1);

  useEffect(() => {
    const stop = new AbortController();
    const settle = (outcome: { value: T } | { error: unknown }) => {
      if (stop.signal.aborted) return;
      if ("error" in outcome) recheckIdentityAfter(outcome.error);
      setState({ key, round, ...outcome });
    };
    probeIfSlow(load({ signal: stop.signal })).then(
      (value) => settle({ value }),
      (error: unknown) => settle({ error }),
    );
    return () => stop.abort();
  }, [key, round]);

  const isSettled = state.key === key && state.round === round;
  useEffect(() => {
    if (!isSettled || !refreshSeconds) return;
    const timer = setInterval(() => document.hidden || reload(), refreshSeconds * 1000);
    return () => clearInterval(timer);
  }, [isSettled, refreshSeconds]);
  return state.key === key ? { value: state.value, error: state.error, reload } : { reload };
}

export interface Task<Args extends unknown[]> {
  /** Does nothing while the last run is still going, so a double tap is harmless. */
  run: (...args: Args) => void;
  isBusy: boolean;
  error: unknown;
}

/** Runs an action that the person started. Show its error with `<Failure>`. */
export function useTask<Args extends unknown[]>(
  task: (...args: Args) => Promise<unknown>,
): Task<Args> {
  const [state, setState] = useState<{ isBusy: boolean; error?: unknown }>({ isBusy: false });
  const isRunning = useRef(false);
  const run = (...args: Args) => {
    if (isRunning.current) return;
    isRunning.current = true;
    setState({ isBusy: true });
    const stopWarning = warnBeforeUnload();
    const finish = (error?: unknown) => {
      stopWarning();
      isRunning.current = false;
      recheckIdentityAfter(error);
      setState({ isBusy: false, error: isCancellation(error) ? undefined : error });
    };
    probeIfSlow(task(...args)).then(() => finish(), finish);
  };
  return { run, isBusy: state.isBusy, error: state.error };
}
