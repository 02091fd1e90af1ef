// The buttons with which an operator controls a job.

import { send } from '../api.js';
import { may } from '../caller.js';
import { now } from '../clock.js';
import { h } from '../dom.js';
import { cancel, cutOver, purge, removal, retry, revert } from './confirmations.js';
import { ask, tell } from './dialog.js';
import { isFinal } from './job-parts.js';
import { optionFields, readOptions } from './option-fields.js';

const COPY_OPTIONS = ['cutOver', 'maxRowsPerSecond', 'threads', 'batchSize'];

/** A job may keep tables though it cannot be reverted, as after a later change to its table. */
export function controls(job, refresh, keepsTables = false) {
  const live = !isFinal(job) && job.state !== 'rolling_back';
  const revertible = job.revertibleUntil != null && new Date(job.revertibleUntil) > now();
  const retriable = ['failed', 'cancelled'].includes(job.state) && !job.retriedBy && !job.revertOf;
  const button = (label, action, style) =>
    h('button', { class: style, onclick: () => action(job, refresh) }, label);
  return may('operator') && h('div.controls', { role: 'group', 'aria-label': `Job ${job.id}` },
    job.state === 'ready' && button('Cut over', cutOver, 'primary'),
    live && (job.state === 'paused' ? button('Resume', resume) : button('Pause', pause)),
    live && button('Tune', tune),
    live && button('Cancel', cancel, 'risky'),
    retriable && button('Retry', retry),
    revertible && button('Revert', revert, 'risky'),
    (revertible || keepsTables) && may('admin') && button('Purge', purge, 'risky'));
}

function withoutAsking(action) {
  return (job, refresh) => send('POST', `jobs/${job.id}/${action}`)
    .catch((error) => tell(`Cannot ${action} job ${job.id}`, error))
    .finally(refresh);
}

const pause = withoutAsking('pause');
const resume = withoutAsking('resume');

function tune(job, refresh) {
  // A held DROP gets no cut-over field: changing it would run the DROP without a confirmation.
  const copies = job.method === 'copy' || (job.method == null && !removal(job) && !job.type.endsWith('data'));
  const paced = job.type === 'batched_data' ? ['maxRowsPerSecond', 'batchSize'] : [];
  const names = [...(copies ? COPY_OPTIONS : paced), 'maxLockWaitMillis', 'window'];
  ask({
    title: `Tune job ${job.id}`,
    content: [
      optionFields(job.options, names),
      h('p.muted', 'Clear a field to restore its default.',
        copies && ' 0 rows per second means no limit. With cut-over auto, a ready job swaps at once.',
        job.waitingFor?.until && ' With a window that is open, the change takes effect at once.'),
    ],
    verb: 'Apply',
    act: async (values) => {
      // Only what was changed is sent, so that a colleague's tuning meanwhile is not undone.
      const changed = names.filter((name) => values[name] !== String(job.options[name] ?? ''));
      const set = readOptions(Object.fromEntries(changed.map((name) => [name, values[name]])));
      const reset = changed.filter((name) => values[name] === '');
      if (changed.length > 0) await send('PATCH', `jobs/${job.id}`, { ...set, reset });
      refresh();
    },
  });
}
