import { effect } from "@preact/signals";

/** Waits until `find`, which reads signals, gives a value other than false or undefined. */
export function when<T>(find: () => T | false | undefined): Promise<T> {
  return new Promise((resolve) => {
    effect(function (this: { dispose(): void }) {
      const found = find();
      if (found === false || found === undefined) return;
      resolve(found);
      this.dispose();
    });
  });
}
