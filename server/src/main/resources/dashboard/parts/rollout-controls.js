// The buttons with which an operator controls all members of a rollout, and their questions.

import { send } from '../api.js';
import { may } from '../caller.js';
import { h } from '../dom.js';
import { clip, plural, someOf } from '../format.js';
import { sqlBlock } from './blocks.js';
import { ask, tell } from './dialog.js';
import { isFinal } from './job-parts.js';
import { optionFields, readOptions } from './option-fields.js';

export function rolloutControls(rollout, refresh) {
  const { id, state, counts } = rollout;
  const post = (action, body) => send('POST', `rollouts/${id}/${action}`, body).finally(refresh);
  const atOnce = (label, action) => h('button', {
    onclick: () => post(action).catch((error) => tell(`Cannot ${action} rollout ${id}`, error)),
  }, label);
  const asking = (label, question, style) =>
    h('button', { class: style, onclick: () => ask(question(rollout, post)) }, label);
  const live = !isFinal(rollout);
  const atRest = state !== 'running' && !counts.running && !counts.paused && !counts.ready;
  return may('operator') && h('div.controls', { role: 'group', 'aria-label': `Rollout ${id}` },
    state === 'ready' && asking('Cut over', cutOver, 'primary'),
    counts.failed > 0 && state !== 'cancelled' && asking('Retry', retry),
    state === 'paused' && (counts.failed > 0 ? asking('Resume', resume) : atOnce('Resume', 'resume')),
    live && state !== 'paused' && atOnce('Pause', 'pause'),
    live && asking('Cancel', cancel, 'risky'),
    atRest && (counts.done > 0 || counts.failed > 0) && asking('Revert', revert, 'risky'));
}

function about({ databases, targets, sql, reverting }, ...consequences) {
  return h('div.stack.scrolling',
    h('p', reverting && 'The revert of this script in ', h('strong', someOf(databases, 5)), ` on ${someOf(targets, 5)}`),
    sqlBlock(clip(sql, 600)),
    consequences);
}

function cutOver(rollout, post) {
  const { ready, waiting } = rollout.counts;
  return {
    title: `Cut over rollout ${rollout.id}?`,
    content: about(rollout,
      h('p', `The change takes effect in ${plural(ready, 'ready database')}`,
        waiting > 0 && `, and then in ${plural(waiting, 'waiting one')}`, ', even outside a window.'),
      h('p.note.warn', 'This is not atomic. Each database changes by itself, so for a while the application '
        + 'sees both definitions. If one fails, those that have changed stay changed.')),
    verb: 'Cut over all',
    danger: /\b(drop|truncate)\b/i.test(rollout.sql),
    act: () => post('cut-over'),
  };
}

function retry(rollout, post) {
  return {
    title: `Retry rollout ${rollout.id}?`,
    content: about(rollout, h('p', `This tries ${plural(rollout.counts.failed, 'failed database')} again, `
      + 'and goes on with the others. What has run does not run again.')),
    verb: 'Retry',
    act: () => post('retry'),
  };
}

function resume(rollout, post) {
  return {
    title: `Resume rollout ${rollout.id}?`,
    content: about(rollout, h('p', `It goes on without ${plural(rollout.counts.failed, 'failed database')}. `
      + 'You can still retry those later.')),
    verb: 'Resume without them',
    act: () => post('resume'),
  };
}

function cancel(rollout, post) {
  return {
    title: `Cancel rollout ${rollout.id}?`,
    content: about(rollout, h('p', 'No more databases start, and the jobs of those that have started are '
      + 'cancelled. Changes that have already taken effect stay.')),
    verb: 'Cancel rollout',
    danger: true,
    act: () => post('cancel'),
  };
}

function revert(rollout, post) {
  return {
    title: `Revert rollout ${rollout.id}?`,
    content: [
      about({ ...rollout, reverting: false },
        h('p', 'New jobs undo the script in every database where it has taken effect, and keep the rows '
          + 'written since. A column that the old definition lacks is dropped with its values.'),
        h('p.note.warn', 'This is not atomic. Each database is reverted by itself, so for a while the '
          + 'application sees both definitions. One that cannot be reverted keeps the change, and shows as failed.')),
      optionFields({}, ['cutOver', 'window']),
    ],
    verb: 'Revert all',
    danger: true,
    act: (values) => post('revert', { options: readOptions(values) }),
  };
}
