// A job's steps and waits on one time axis, a row for each.

import { now } from '../clock.js';
import { h } from '../dom.js';
import { dateTime, duration } from '../format.js';
import { panel } from './blocks.js';
import { FINAL_STATES } from './job-parts.js';

const WAITS = ['queued', 'paused', 'ready'];

export function timeline(job, events) {
  const [start, end] = lifetime(job);
  const share = (milliseconds) => `${(100 * milliseconds) / (end - start)}%`;
  const rows = new Map();
  for (const span of spans(events, start, end)) {
    rows.set(span.name, [...(rows.get(span.name) ?? []), span]);
  }
  return panel('Steps', duration(end - start), h('div.timeline.padded',
    [...rows].map(([name, own]) => h('div.step', { key: name, 'data-state': stateOf(name) },
      h('span.name', name),
      h('div.lane', own.map(({ from, to }) => h('div', {
        title: `${dateTime(from)}, ${duration(to - from)}`,
        style: { left: share(from - start), width: share(to - from) },
      }))),
      h('span.muted', duration(own.reduce((sum, { from, to }) => sum + to - from, 0))))),
    h('div.axis', h('span', dateTime(start)), h('span', job.finishedAt ? dateTime(end) : 'now'))));
}

/** The times in which the backfill stood still, because the job or its target was paused. */
export function backfillPauses(job, events) {
  return spans(events, ...lifetime(job)).filter(({ name, step }) => step === 'backfill' && name !== step);
}

function lifetime(job) {
  const start = Date.parse(job.createdAt);
  return [start, Math.max(start + 1, job.finishedAt ? Date.parse(job.finishedAt) : now())];
}

function stateOf(name) {
  if (name === 'roll-back') return 'rolling_back';
  return WAITS.includes(name) ? name : 'running';
}

/** While a job waits, the time counts for the wait and not for the step that it stopped in. */
function spans(events, start, end) {
  const found = [{ name: 'queued', from: start, to: end }];
  let wait = 'queued';
  let step = null;
  for (const { type, message, at } of events) {
    if (FINAL_STATES.includes(type)) break;
    if (type === 'step') step = message;
    else if (WAITS.includes(type)) wait = type;
    else if (type === 'running') wait = null;
    else if (type === 'rolling_back') [wait, step] = [null, 'roll-back'];
    const last = found.at(-1);
    const name = wait ?? step ?? last.name;
    if (name !== last.name) {
      // Events come from several nodes, whose clocks may differ.
      last.to = Math.min(end, Math.max(last.from, Date.parse(at)));
      found.push({ name, step, from: last.to, to: end });
    }
  }
  return found;
}
