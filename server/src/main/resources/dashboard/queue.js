// The jobs that are next in line. The API lists newest first, and in a long queue the newest
// are the least interesting, so this bisects for an id below which about one page of them lies.

import { listJobs } from './api.js';

const PAGE = 50;

/** Enough to bisect a span of a billion ids. */
const MOST_PROBES = 30;

/** Returns a reader of {jobs, more}. It starts from its last answer, which usually still holds. */
export function queueHead(target) {
  const below = (before) => listJobs({ target, state: 'queued', before, limit: PAGE + 1 });
  let lastBound = null;
  return async () => {
    let jobs = await below(null);
    if (jobs.length <= PAGE) return { jobs, more: false };
    let low = 0;
    let high = jobs[0].id + 1;
    for (let probe = 0; probe < MOST_PROBES && high - low > 1; probe++) {
      if (!(lastBound > low && lastBound < high)) lastBound = Math.floor((low + high) / 2);
      jobs = await below(lastBound);
      if (jobs.length > PAGE) high = jobs[0].id + 1;
      else if (jobs.length < PAGE / 2) low = lastBound;
      else break;
    }
    return { jobs, more: true };
  };
}
