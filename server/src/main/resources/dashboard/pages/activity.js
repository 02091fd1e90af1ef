// What runs now, what waits and why, and what has just ended.

import { get, listJobs, queryOf } from '../api.js';
import { caller } from '../caller.js';
import { h } from '../dom.js';
import { count, since, submitter } from '../format.js';
import { blockers } from '../parts/blockers.js';
import { panel, select, table } from '../parts/blocks.js';
import { controls } from '../parts/controls.js';
import * as parts from '../parts/job-parts.js';
import { targetTrouble } from '../parts/recovery.js';
import { queueHead } from '../queue.js';

const MOST_PER_STATE = 200;
const MOST_FINISHED = 6;

export function activityPage({ query: { target }, refresh }) {
  const readQueue = queueHead(target);
  const inStates = async (states, limit) =>
    (await Promise.all(states.map((state) => listJobs({ target, state, limit })))).flat();
  let last = { started: [], finished: [] };

  async function load() {
    const [started, queue, ended, { targets }] = await Promise.all([
      inStates(parts.STARTED_STATES, MOST_PER_STATE),
      readQueue(),
      inStates(parts.FINAL_STATES, MOST_FINISHED),
      get('targets'),
    ]);
    const jobs = new Map([...queue.jobs, ...started, ...ended].map((job) => [job.id, job]));
    // A job can slip between two lists, and a week-old one ends far below the newest ids.
    const lost = last.started.filter(({ id }) => !jobs.has(id)).slice(0, MOST_FINISHED);
    const found = await Promise.all(lost.map(({ id }) => get(`jobs/${id}`)));
    [...found, ...last.finished].forEach((job) => jobs.set(job.id, job));
    const all = [...jobs.values()].sort((one, other) => one.id - other.id);
    last = {
      open: all.filter((job) => !parts.isFinal(job)),
      started: all.filter((job) => parts.STARTED_STATES.includes(job.state)),
      queued: all.filter((job) => job.state === 'queued'),
      finished: latest(all.filter(parts.isFinal)),
      moreQueued: queue.more,
      targets: targets.filter(({ name }) => !target || name === target),
    };
    return last;
  }

  const header = () => h('div.heading', h('h1', 'Activity'), targetChoice(target));

  const view = ({ open, started, queued, finished, moreQueued, targets }) => [
    targets.map(targetTrouble),
    targets.filter(({ paused }) => paused).map(({ name }) => h('p.note.warn', { key: name },
      'The target ', h('a', { href: '#/targets' }, name),
      ' is paused: no job starts, copies or cuts over there.')),
    panel('In progress', count(started.length), started.length === 0
      ? h('p.empty', 'No job is running.')
      : table(['Job', 'State', 'Statement', 'Progress', ''],
        started.map((job) => startedRow(job, refresh)))),
    blockers(open),
    queued.length > 0 && panel('Waiting',
      moreQueued ? nextInLine(queued, target) : count(queued.length),
      table(['Job', 'State', 'Statement', 'Held up by', ''],
        queued.map((job) => queuedRow(job, refresh)))),
    finished.length > 0 && panel('Just finished',
      h('a', { href: `#/history${queryOf({ target })}` }, 'All history'),
      parts.jobTable(finished)),
  ];

  return { title: 'Activity', load, header, view };
}

function latest(finished) {
  return finished
    .sort((one, other) => Date.parse(other.finishedAt) - Date.parse(one.finishedAt))
    .slice(0, MOST_FINISHED);
}

function targetChoice(target = '') {
  const onchange = (event) => {
    location.hash = `#/${queryOf({ target: event.target.value })}`;
  };
  return caller.targets.length > 1 && select({ 'aria-label': 'Target', value: target, onchange },
    [['', 'All targets'], ...caller.targets]);
}

function nextInLine(queued, target) {
  const href = `#/history${queryOf({ target, state: 'queued' })}`;
  return [`The ${count(queued.length)} next in line · `, h('a', { href }, 'All waiting jobs')];
}

function startedRow(job, refresh) {
  const step = job.state !== 'ready' && job.method !== 'batched' && job.step;
  const stage = [job.method, step, parts.took(job)].filter(Boolean).join(' · ');
  return row(job, refresh,
    parts.progress(job), h('div.muted', stage), parts.holdUp(job), parts.trouble(job));
}

function queuedRow(job, refresh) {
  return row(job, refresh,
    parts.progress(job),
    parts.holdUp(job),
    h('div.muted', `submitted ${since(job.createdAt)} ago by ${submitter(job)}`));
}

function row(job, refresh, ...status) {
  return h('tr', { key: job.id, 'data-job': job.id },
    h('td.id', parts.jobLink(job.id)),
    h('td.state', parts.stateBadge(job)),
    h('td.wide', parts.statement(job)),
    h('td.status', status),
    h('td.actions', controls(job, refresh)));
}
