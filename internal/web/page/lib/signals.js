/** renewable returns a function that gives a new signal, and aborts the one that it gave before. All end with the parent. */
export function renewable(parent) {
  let controller;
  parent?.addEventListener('abort', () => controller?.abort());
  return () => {
    controller?.abort();
    controller = new AbortController();
    if (parent?.aborted) controller.abort();
    return controller.signal;
  };
}

/** pause waits, or fails if the signal has ended by then. */
export async function pause(milliseconds, signal) {
  await new Promise(resolve => setTimeout(resolve, milliseconds));
  signal.throwIfAborted();
}
