/**
 * Calls `load` again and again while the tab is visible, and hands each outcome to `onData` or
 * `onError`. The pause starts when a call ends, so calls never pile up on a slow node.
 */
export function poll(load, pauseMs, onData, onError) {
  let timer;
  let latest = 0;

  async function refresh() {
    clearTimeout(timer);
    const request = ++latest;
    if (document.hidden) return;
    const [outcome] = await Promise.allSettled([load()]);
    // An answer that a newer request has overtaken would show a job going backwards.
    if (request !== latest) return;
    timer = setTimeout(refresh, pauseMs);
    if (outcome.status === 'fulfilled') onData(outcome.value);
    else onError(outcome.reason);
  }

  function stop() {
    latest++;
    clearTimeout(timer);
    document.removeEventListener('visibilitychange', refresh);
  }

  document.addEventListener('visibilitychange', refresh);
  refresh();
  return { refresh, stop };
}
