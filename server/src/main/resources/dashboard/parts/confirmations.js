// The questions asked before an action that cannot simply be undone. Each names all that will go.

import { get, send, targetPath } from '../api.js';
import { h } from '../dom.js';
import { bytes, clip, objectName, plural } from '../format.js';
import { field, sqlBlock } from './blocks.js';
import { ask, tell } from './dialog.js';
import { diff, reversedDiff } from './diff.js';
import { warnings } from './notes.js';

const post = (id, action) => send('POST', `jobs/${id}/${action}`);

const names = (job) => h('strong', job.objects.map(objectName).join(', '));

/** Reads what the question needs. If that fails, it shows why and asks nothing. */
function askAfter(path, question) {
  return get(path).then((reply) => ask(question(reply)), (error) => tell('Cannot ask the node', error));
}

function about(job, ...consequences) {
  return h('div.stack.scrolling',
    h('p', names(job), ` on ${job.target}`),
    sqlBlock(clip(job.sql, 600)),
    consequences);
}

/** A job's kept tables go together: after DROP TABLE a, b there is no purge of only one. */
export function purge({ id, target }, refresh) {
  return askAfter(targetPath(target), ({ kept, lostJobs }) => {
    const act = () => post(id, 'purge').finally(refresh);
    if (lostJobs.includes(id)) {
      const content = h('p', 'The target has lost this change. Purging drops the unfinished copy that is left of it.');
      return { title: `Purge job ${id}?`, content, verb: 'Drop the copy', danger: true, act };
    }
    const tables = kept.filter(({ jobId }) => jobId === id);
    if (tables.length === 0) {
      return { title: `Job ${id} keeps no table`, content: h('p', 'It has been purged already.') };
    }
    return {
      title: `Purge the ${plural(tables.length, 'table')} kept by job ${id}?`,
      content: h('div.stack.scrolling',
        h('p', 'The old version of each table below is dropped for good, and the job can no longer be reverted.'),
        h('ul', tables.map(({ table, bytes: size }) =>
          h('li', h('strong', objectName(table)), h('span.muted', ` · ${bytes(size)}`))))),
      verb: `Drop ${plural(tables.length, 'kept table')}`,
      danger: true,
      act,
    };
  });
}

export function cancel(job, refresh) {
  const work = job.type === 'batched_data' ? 'The rows it has changed so far stay changed' : 'Its work so far is thrown away';
  ask({
    title: `Cancel job ${job.id}?`,
    content: about(job, h('p', `${work}, and later statements of its script that `
      + 'depend on it are cancelled too. A change that has already taken effect stays.')),
    verb: 'Cancel job',
    danger: true,
    act: () => post(job.id, 'cancel').finally(refresh),
  });
}

/** What the cut-over of a held DROP or TRUNCATE removes, or null for any other job. */
export function removal(job) {
  switch (job.type) {
    case 'drop_table':
      return ['This drops ', names(job), '.'];
    case 'drop_database':
      return ['This drops the database ', names(job),
        ' and every table in it, including those kept for reverts.'];
    case 'truncate_table':
      return ['This removes every row of ', names(job), '.'];
    default:
      return null;
  }
}

export function cutOver(job, refresh) {
  const removed = removal(job);
  const early = job.waitingFor?.until && h('p.warn-text', 'Its window is closed. The cut-over overrides that.');
  return askAfter(`jobs/${job.id}/detail`, (detail) => ({
    title: `Cut over job ${job.id}?`,
    content: removed
      ? about(job, h('p', removed), early, warnings(job.warnings), detail.reason && h('p.muted', detail.reason))
      : about(job, h('p', 'The change takes effect, and the application sees it at once.'),
        early, warnings(job.warnings), diff(detail.diff)),
    verb: 'Cut over now',
    danger: removed !== null,
    act: () => post(job.id, 'cut-over').finally(refresh),
  }));
}

/** The list cuts a long statement short, so the replacement starts empty and not from that text. */
export function retry(job) {
  ask({
    title: `Retry job ${job.id}?`,
    content: [
      about(job, h('p', 'New jobs run this statement, and the others of its script that did not run. '
        + 'What has run does not run again.')),
      field('Run this in its place (optional)', h('textarea', { name: 'sql', rows: 4, spellcheck: 'false' })),
    ],
    verb: 'Retry',
    danger: removal(job) !== null,
    act: async ({ sql }) => {
      const { jobs } = await send('POST', `jobs/${job.id}/retry`, { sql: sql.trim() === '' ? null : sql });
      location.hash = `#/jobs/${jobs.find(({ retryOf }) => retryOf === job.id).id}`;
    },
  });
}

export function revert(job) {
  return askAfter(`jobs/${job.id}/detail`, (detail) => ({
    title: `Revert job ${job.id}?`,
    content: about(job, undoing(job, detail)),
    verb: 'Revert change',
    danger: job.method === 'copy',
    act: async () => {
      location.hash = `#/jobs/${(await post(job.id, 'revert')).id}`;
    },
  }));
}

function undoing(job, detail) {
  if (job.type === 'drop_table') {
    return h('p', 'A new job brings back ', names(job), ', with the rows as they were at the drop. Nothing is removed.');
  }
  if (job.type === 'truncate_table') {
    return h('p', 'A new job brings back the rows of ', names(job),
      '. If rows were written to it since, the revert fails and changes nothing.');
  }
  return [
    h('p', 'A new job restores the old definition and keeps the rows written since. '
      + 'A column that the old definition lacks is dropped with its values.'),
    reversedDiff(detail.diff),
  ];
}
