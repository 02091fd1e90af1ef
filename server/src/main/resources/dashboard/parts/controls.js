// What an operator can do to a job. Whatever cannot simply be undone asks first.

import { send } from '../api.js';
import { may } from '../caller.js';
import { now } from '../clock.js';
import { h } from '../dom.js';
import { clip, subject } from '../format.js';
import { field, select, sqlBlock } from './blocks.js';
import { ask, tell } from './dialog.js';
import { isFinal } from './job-parts.js';

export function controls(job, refresh) {
  const live = !isFinal(job) && job.state !== 'rolling_back';
  const copies = job.method == null || job.method === 'copy';
  const kept = job.revertibleUntil != null && new Date(job.revertibleUntil) > now();
  const button = (label, action, style) =>
    h('button', { class: style, onclick: () => action(job, refresh) }, label);
  return may('operator') && h('div.controls', { role: 'group', 'aria-label': `Job ${job.id}` },
    job.state === 'ready' && button('Cut over', cutOver, 'primary'),
    live && (job.state === 'paused' ? button('Resume', resume) : button('Pause', pause)),
    live && copies && button('Tune', tune),
    live && button('Cancel', cancel, 'risky'),
    kept && button('Revert', revert, 'risky'),
    kept && may('admin') && button('Purge', () => purge(job.id, subject(job), refresh), 'risky'));
}

export function purge(id, name, refresh) {
  ask({
    title: `Purge the table kept by job ${id}?`,
    content: h('p', 'The old version of ', h('strong', name),
      ' is dropped for good, and the job can no longer be reverted.'),
    verb: 'Drop kept table',
    danger: true,
    act: () => post(id, 'purge').finally(refresh),
  });
}

function post(id, action) {
  return send('POST', `jobs/${id}/${action}`);
}

function atOnce(action) {
  return (job, refresh) => post(job.id, action)
    .catch((error) => tell(`Cannot ${action} job ${job.id}`, error))
    .finally(refresh);
}

const pause = atOnce('pause');
const resume = atOnce('resume');

function about(job, consequence) {
  return [
    h('p', h('strong', subject(job)), ` on ${job.target}`),
    sqlBlock(clip(job.sql, 600)),
    h('p', consequence),
  ];
}

function cancel(job, refresh) {
  ask({
    title: `Cancel job ${job.id}?`,
    content: about(job, 'Its work so far is thrown away, and later statements of its script that '
      + 'depend on it are cancelled too. A change that has already taken effect stays.'),
    verb: 'Cancel job',
    danger: true,
    act: () => post(job.id, 'cancel').finally(refresh),
  });
}

function cutOver(job, refresh) {
  ask({
    title: `Cut over job ${job.id}?`,
    content: about(job, 'The copy replaces the table, and the application sees the new definition.'),
    verb: 'Cut over now',
    act: () => post(job.id, 'cut-over').finally(refresh),
  });
}

function revert(job) {
  ask({
    title: `Revert job ${job.id}?`,
    content: about(job, 'A new job undoes this change and keeps the rows written since. '
      + 'Columns that the change added are dropped with their values.'),
    verb: 'Revert change',
    danger: true,
    act: async () => {
      location.hash = `#/jobs/${(await post(job.id, 'revert')).id}`;
    },
  });
}

function tune(job, refresh) {
  const number = (name, min, placeholder) =>
    h('input', { name, type: 'number', min, placeholder, value: job.options[name] });
  ask({
    title: `Tune job ${job.id}`,
    content: h('div.fields',
      field('Rows per second', number('maxRowsPerSecond', 0, 'default'), '0 lifts the limit'),
      field('Threads', number('threads', 1, 'default')),
      field('Rows in a chunk', number('batchSize', 1, 'default')),
      field('Cut-over', select({ name: 'cutOver' },
        [['', 'unchanged'], ['manual', 'manual'], ['auto', 'auto']]),
      'Auto swaps a ready copy in at once')),
    verb: 'Apply',
    act: async (values) => {
      // Only what was changed is sent, so that a colleague's tuning meanwhile is not undone.
      const changes = Object.entries(values)
        .filter(([name, value]) => value !== '' && value !== String(job.options[name]))
        .map(([name, value]) => [name, name === 'cutOver' ? value : Number(value)]);
      if (changes.length > 0) await send('PATCH', `jobs/${job.id}`, Object.fromEntries(changes));
      refresh();
    },
  });
}
