// The ways in which a job shows up on more than one page.

import { h } from '../dom.js';
import * as format from '../format.js';
import { table, time } from './blocks.js';

export const FINAL_STATES = ['done', 'failed', 'cancelled'];
export const STARTED_STATES = ['running', 'ready', 'paused', 'rolling_back'];

const MOST_LINKS = 8;

export const isFinal = (job) => FINAL_STATES.includes(job.state);

export function jobLink(id) {
  return h('a.job-link', { href: `#/jobs/${id}` }, `#${id}`);
}

export function jobLinks(ids) {
  const rest = ids.length - MOST_LINKS;
  return [
    ids.slice(0, MOST_LINKS).map((id, index) => [index > 0 && ', ', jobLink(id)]),
    rest > 0 && ` and ${format.count(rest)} more`,
  ];
}

/** A reverted job stays `done` in the API, but its change is no longer in effect. */
export function stateBadge({ state, revertedBy }) {
  const shown = revertedBy ? 'reverted' : state;
  return h('span.badge', { 'data-state': shown }, format.words(shown));
}

export function statement(job) {
  return h('div.statement',
    h('a.subject', { href: `#/jobs/${job.id}`, tabindex: -1 }, format.subject(job)),
    h('span.muted', ` on ${job.target}`),
    h('code', format.clip(job.sql, 300)));
}

export function progress(job) {
  if (!job.progress) return null;
  const { percent, rowsCopied, rowsEstimated, rowsPerSecond, etaSeconds } = job.progress;
  const copying = job.state === 'running' && (job.step === 'backfill' || job.method === 'batched');
  const total = percent < 100 ? ` of about ${format.shortCount(rowsEstimated)}` : '';
  return h('div.progress', { 'data-state': job.state },
    h('div.track', { role: 'progressbar', 'aria-label': 'Copied', 'aria-valuenow': percent },
      h('div', { style: { width: `${percent}%` } })),
    h('div.figures',
      h('strong', format.percent(percent)),
      h('span', `${format.shortCount(rowsCopied)}${total} rows`),
      copying && h('span', `${format.shortCount(rowsPerSecond)} rows/s`),
      copying && etaSeconds > 0 && h('span', `${format.duration(etaSeconds * 1000)} left`)));
}

/** What holds the job up, or null. */
export function holdUp({ state, blockedBy, waitingFor }) {
  if (blockedBy.length === 0 && !waitingFor && state !== 'ready') return null;
  return h('div.hold-up',
    state === 'ready' && h('div', waitingFor?.until
      ? ['It goes on by itself at ', time(waitingFor.until), ', your time.']
      : 'Nothing has changed yet. It waits for its cut-over.'),
    blockedBy.length > 0 && h('div', 'Waits for ', jobLinks(blockedBy)),
    waitingFor && h('div', waitingFor.message,
      h('span.muted', ` · for ${format.since(waitingFor.since)}`)));
}

/** The error and the number of warnings, short enough for a list. */
export function trouble({ error, warnings }) {
  return [
    error && h('div.bad-text', format.clip(error.message, 240)),
    warnings.length > 0 && h('div.warn-text', format.plural(warnings.length, 'warning')),
  ];
}

export function took({ startedAt, finishedAt }) {
  if (!startedAt) return null;
  if (!finishedAt) return format.since(startedAt);
  return format.duration(new Date(finishedAt) - new Date(startedAt));
}

export function jobTable(jobs) {
  const headings = ['Job', 'State', 'Statement', 'Method', 'By', 'Finished', 'Took'];
  return table(headings, jobs.map((job) => h('tr', { key: job.id, 'data-job': job.id },
    h('td.id', jobLink(job.id)),
    h('td.state', stateBadge(job)),
    h('td.wide', statement(job), trouble(job),
      job.retriedBy && h('div.muted', 'Retried as ', jobLink(job.retriedBy)),
      job.revertedBy && h('div.muted', 'Reverted by ', jobLink(job.revertedBy))),
    h('td.tight', job.method),
    h('td.tight', format.submitter(job, 24)),
    h('td.tight', time(job.finishedAt)),
    h('td.tight', took(job)))));
}
