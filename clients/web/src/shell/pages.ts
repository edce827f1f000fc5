import { useState } from "preact/hooks";
import { useLoad, useTask, type Loaded, type Task } from "./calls";

export interface Paged<Page> extends Loaded<Page[]> {
  /** Fetches the next page. Undefined after the last. */
  more?: Task<[]>;
}

/** A paged list. Only its first page is refreshed, and only until more are asked for. */
export function usePages<Page extends { nextPageToken: string }>(
  load: (pageToken: string) => Promise<Page>,
  inputs: unknown[],
  refreshSeconds = 0,
): Paged<Page> {
  const key = JSON.stringify(inputs);
  const [kept, keep] = useState<{ key: string; pages: Page[] }>();
  const isExtended = kept?.key === key;
  const first = useLoad(() => load(""), inputs, isExtended ? 0 : refreshSeconds);
  const pages = isExtended ? kept.pages : first.value && [first.value];
  const next = pages?.at(-1)?.nextPageToken;
  const more = useTask(async () => {
    if (pages && next) keep({ key, pages: [...pages, await load(next)] });
  });
  return {
    ...first,
    value: pages,
    error: first.error ?? more.error,
    more: next ? more : undefined,
  };
}
