// The ways in which a rollout shows up on more than one page.

import { h } from '../dom.js';
import { count } from '../format.js';
import { stateBadge } from './job-parts.js';

/** Each state of a member has a sign, so that no one depends on telling colours apart. */
export const SIGNS = {
  done: '✓', reverted: '↺', failed: '✕', cancelled: '–', paused: '‖', ready: '◆', running: '»', waiting: '·',
};

export const memberName = ({ target, database }) => `${target}/${database}`;
export const memberCount = ({ counts }) => Object.values(counts).reduce((sum, number) => sum + number, 0);

export function rolloutLink(id) {
  return h('a.job-link', { href: `#/rollouts/${id}` }, `#${id}`);
}

/** Once a revert has been asked for, the API's state is that of the revert. */
export function rolloutBadge({ state, reverting }) {
  if (!reverting) return stateBadge({ state });
  return h('span.badge', { 'data-state': state === 'done' ? 'reverted' : state },
    state === 'done' ? 'reverted' : `revert ${state}`);
}

export function fleetProgress({ counts }) {
  const states = Object.keys(SIGNS).filter((state) => counts[state] > 0);
  return h('div.fleet',
    h('div.track', { 'aria-hidden': 'true' }, states.map((state) =>
      h('div', { key: state, 'data-state': state, style: { flexGrow: counts[state] } }))),
    h('div.figures', states.map((state) => h('span', { key: state }, `${count(counts[state])} ${state}`))));
}
