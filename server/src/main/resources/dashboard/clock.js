// The node's time. A browser whose clock is off would otherwise show wrong ages and timelines.

/** The Date header has whole seconds and takes time to arrive; a smaller gap is noise. */
const NOISE_MS = 5000;

let offset = 0;

export function setClock(dateHeader) {
  const gap = Date.parse(dateHeader) - Date.now();
  offset = Math.abs(gap) > NOISE_MS ? gap : 0;
}

export function now() {
  return Date.now() + offset;
}
