import { get, queryOf } from '../api.js';
import { may } from '../caller.js';
import { h } from '../dom.js';
import { count, objectName, subject, submitter, words } from '../format.js';
import { facts, panel, sqlBlock, table, time, workflowLink } from '../parts/blocks.js';
import { controls } from '../parts/controls.js';
import { diff } from '../parts/diff.js';
import * as parts from '../parts/job-parts.js';
import { problem, warnings } from '../parts/notes.js';
import { ratePlot } from '../parts/rate-plot.js';
import { rolloutLink } from '../parts/rollout-parts.js';
import { backfillPauses, timeline } from '../parts/timeline.js';

const MOST_EVENTS = 500;
const MOST_OBJECTS = 20;

/** The API names these as TiDB does. */
const SCHEMA_STATES = {
  none: 'is not in effect',
  write_only: 'is being set up on a hidden copy',
  write_reorganization: 'is only on a hidden copy',
  public: 'is in effect',
};

export function jobPage({ id, refresh }) {
  async function load() {
    // The job comes first, so that the events are never behind the state that is shown.
    const job = await get(`jobs/${id}`);
    const [detail, { events }, purgeable] =
      await Promise.all([get(`jobs/${id}/detail`), get(`jobs/${id}/events`), keepsTables(job)]);
    return { job, detail, events, purgeable };
  }

  const view = ({ job, detail, events, purgeable }) => [
    h('div.heading',
      h('h1', h('span.muted', `#${job.id} `), subject(job)),
      parts.stateBadge(job),
      controls(job, refresh, purgeable)),
    job.error && problem(job.error),
    warnings(job.warnings),
    h('section.panel.padded.stack', { 'aria-label': 'Summary' },
      sqlBlock(job.sql),
      parts.progress(job),
      parts.holdUp(job),
      summary(job),
      detail.reason && h('p.muted', detail.reason)),
    h('div.columns',
      timeline(job, events),
      (job.progress || detail.rates.length > 0) && ratePlot(detail.rates, backfillPauses(job, events))),
    h('div.columns',
      (detail.before || detail.after) && panel('Definition',
        detail.before === detail.after && 'unchanged',
        h('div.padded.stack', diff(detail.diff),
          h('details', h('summary', 'The whole definition'), sqlBlock(detail.after ?? detail.before)))),
      eventLog(events)),
  ];

  return { title: `Job ${id}`, load, view };
}

/** The list of targets is asked, because the job's own may have left the configuration. */
async function keepsTables(job) {
  if (job.state !== 'done' || !may('admin')) return false;
  const { targets } = await get('targets');
  return targets.some(({ kept, lostJobs }) =>
    lostJobs.includes(job.id) || kept.some(({ jobId }) => jobId === job.id));
}

function summary(job) {
  const options = Object.entries(job.options).map(([name, value]) => `${name}=${value}`);
  const script = `#/history${queryOf({ submissionId: job.submissionId })}`;
  return facts([
    ['Target', job.target],
    ['Kind', words(job.type)],
    ['Method', job.method],
    ['Step', job.method === 'batched' ? null : job.step],
    ['The change', effect(job)],
    [job.method === 'batched' ? 'Rows walked' : 'Rows copied', job.progress && count(job.progress.rowsCopied)],
    ['Submitted', [time(job.createdAt), ` by ${submitter(job)}`]],
    ['Started', time(job.startedAt)],
    ['Finished', time(job.finishedAt)],
    ['Schema version', job.schemaVersion],
    ['Revertible until', time(job.revertibleUntil)],
    ['Reverts', job.revertOf && parts.jobLink(job.revertOf)],
    ['Reverted by', job.revertedBy && parts.jobLink(job.revertedBy)],
    ['Retry of', job.retryOf && parts.jobLink(job.retryOf)],
    ['Retried as', job.retriedBy && parts.jobLink(job.retriedBy)],
    ['Rollout', job.rolloutId && rolloutLink(job.rolloutId)],
    ['Options', options.length > 0 && options.join(', ')],
    ['History of', job.objects.length > 0 && objectLinks(job)],
    ['Script', h('a', { href: script }, 'All its jobs')],
    ['Temporal workflow', workflowLink(job)],
  ]);
}

function effect({ revertedBy, warnings: list, schemaState, method, progress }) {
  if (revertedBy) return 'was undone';
  if (method === 'batched' && schemaState !== 'public' && progress?.rowsCopied > 0) return 'is in effect for some rows';
  return list.some(({ code }) => code === 'CHANGE_LOST') ? 'was lost' : SCHEMA_STATES[schemaState];
}

function objectLinks({ target, objects }) {
  const links = objects.slice(0, MOST_OBJECTS).map((object, index) => {
    const query = queryOf({ target, database: object.database, table: object.name });
    return [index > 0 && ', ', h('a', { href: `#/history${query}` }, objectName(object))];
  });
  return [links, objects.length > MOST_OBJECTS && ', …'];
}

function eventLog(events) {
  const rows = [...events.entries()].slice(-MOST_EVENTS).reverse().map(([key, event]) =>
    h('tr', { key },
      h('td.tight.muted', time(event.at)),
      h('td.tight', event.actor),
      h('td.wide', h('strong', words(event.type)), ' ', event.message)));
  const aside = events.length > MOST_EVENTS ? `the latest ${MOST_EVENTS}` : 'newest first';
  return panel('Events', aside, h('div.events', { tabindex: 0 }, table(['Time', 'By', 'Event'], rows)));
}
