import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useTitle } from "../shell/screen";

interface Titled {
  title: string;
  /** Buttons beside the title. */
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

/** A whole screen, with its heading, which also names the tab. */
export function Screen(props: Titled & { lead?: ComponentChildren; isNarrow?: boolean }) {
  useTitle(props.title);
  return (
    <div class={`screen stack ${props.isNarrow ? "narrow" : ""}`}>
      <div class="row between">
        <div>
          <h1>{props.title}</h1>
          {props.lead && <p class="lead">{props.lead}</p>}
        </div>
        {props.actions && <div class="row">{props.actions}</div>}
      </div>
      {props.children}
    </div>
  );
}

export function Panel({ title, actions, children }: Partial<Titled>) {
  return (
    <section class="panel stack">
      {title && (
        <div class="row between">
          <h2>{title}</h2>
          {actions && <div class="row">{actions}</div>}
        </div>
      )}
      {children}
    </section>
  );
}

/** Links to the parts of one screen. */
export function Tabs(props: {
  label: string;
  current: string;
  tabs: readonly (readonly [href: string, label: string])[];
}) {
  const row = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    // On a phone the row scrolls sideways, and the current tab may be out of sight.
    const tab = row.current?.querySelector<HTMLElement>("[aria-current]");
    if (!row.current || !tab) return;
    row.current.scrollLeft = tab.offsetLeft - (row.current.clientWidth - tab.clientWidth) / 2;
  }, [props.current]);
  return (
    <nav ref={row} class="tabs" aria-label={props.label}>
      {props.tabs.map(([to, text]) => (
        <a href={to} aria-current={to === props.current ? "page" : undefined}>
          {text}
        </a>
      ))}
    </nav>
  );
}

export function Tag(props: { kind?: "good" | "warning" | "bad"; children: ComponentChildren }) {
  return <span class={`tag ${props.kind ?? ""}`}>{props.children}</span>;
}
