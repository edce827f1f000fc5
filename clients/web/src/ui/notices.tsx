import type { ComponentChildren } from "preact";
import type { Loaded } from "../shell/calls";
import { delayCause, isOffline } from "../shell/server";
import { wordFailure, words } from "../shell/words";

interface Props {
  kind?: "info" | "good" | "warning" | "bad";
  children: ComponentChildren;
}

export function Notice({ kind = "info", children }: Props) {
  return (
    <div class={`notice ${kind}`} role={kind === "bad" ? "alert" : "status"}>
      {children}
    </div>
  );
}

/** Shows the error, if there is one. */
export function Failure({ error }: { error: unknown }) {
  return error ? <Notice kind="bad">{wordFailure(error)}</Notice> : null;
}

/** Shows why the page is waiting, if it is offline or has reached one of the server's limits. */
export function DelayNotice() {
  const why = delayCause.value ? wordFailure(delayCause.value) : isOffline.value && words.offline;
  return why ? (
    <div class="delay-notice">
      <Notice kind="warning">{why}</Notice>
    </div>
  ) : null;
}

export function Loading() {
  return (
    <p class="loading" role="status">
      <i /> <i /> <i />
      <span class="visually-hidden">{words.loading}</span>
    </p>
  );
}

/** Shows what `useLoad` has fetched, or a loading indicator, or the error. */
export function Await<T>(props: { loaded: Loaded<T>; children: (value: T) => ComponentChildren }) {
  const { value, error } = props.loaded;
  if (error) return <Failure error={error} />;
  return value === undefined ? <Loading /> : <>{props.children(value)}</>;
}
