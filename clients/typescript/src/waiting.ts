/** Waits that can be aborted. */

/** Sleeps, or rejects with the signal's reason if it aborts first. */
export function pause(seconds: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const cancel = () => {
      clearTimeout(timer);
      reject(signal.reason as Error);
    };
    const timer = setTimeout(() => {
      signal.removeEventListener("abort", cancel);
      resolve();
    }, seconds * 1000);
    signal.addEventListener("abort", cancel, { once: true });
  });
}

export type Linked = AbortController & { release(): void };

const linkedControllers = new WeakMap<AbortSignal, Set<AbortController>>();

/**
 * A controller that also aborts with any of these signals, until it is released.
 *
 * `AbortSignal.any` is missing on older phones, and Node warns of a listener for each call.
 */
export function linked(...signals: (AbortSignal | undefined)[]): Linked {
  const controller = new AbortController();
  const parents = signals.filter((signal) => signal !== undefined);
  for (const signal of parents) {
    if (signal.aborted) controller.abort(signal.reason);
    controllersLinkedTo(signal).add(controller);
  }
  const release = () => parents.forEach((signal) => controllersLinkedTo(signal).delete(controller));
  return Object.assign(controller, { release });
}

function controllersLinkedTo(signal: AbortSignal): Set<AbortController> {
  const known = linkedControllers.get(signal);
  if (known) return known;
  const made = new Set<AbortController>();
  linkedControllers.set(signal, made);
  signal.addEventListener("abort", () => made.forEach((each) => each.abort(signal.reason)));
  return made;
}

/** Wakes whoever is waiting for something to change. */
export class Notifier {
  private waiting: (() => void)[] = [];

  wait(): Promise<void> {
    return new Promise((resolve) => this.waiting.push(resolve));
  }

  readonly notify = (): void => {
    for (const wake of this.waiting.splice(0)) wake();
  };
}
