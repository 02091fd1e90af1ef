// All rollouts, newest first.

import { get, queryOf } from '../api.js';
import { may } from '../caller.js';
import { h } from '../dom.js';
import { clip, someOf } from '../format.js';
import { table, time } from '../parts/blocks.js';
import { fleetProgress, rolloutBadge, rolloutLink } from '../parts/rollout-parts.js';

const PAGE = 50;

export function rolloutsPage({ query: { before } }) {
  const header = () => h('div.heading',
    h('h1', 'Rollouts'),
    may('operator') && h('div.controls', h('a', { href: '#/rollouts/new' }, 'New rollout')));

  const view = ({ rollouts }) => [
    h('section.panel', { 'aria-label': 'Rollouts' }, rollouts.length === 0
      ? h('p.empty', 'There is no rollout here. A rollout runs one script in many databases.')
      : table(['Rollout', 'State', 'Script', 'Members', 'By', 'Started'], rollouts.slice(0, PAGE).map(row))),
    h('nav.buttons', { 'aria-label': 'More rollouts' },
      before && h('a', { href: '#/rollouts' }, 'Newest'),
      rollouts.length > PAGE
        && h('a', { href: `#/rollouts${queryOf({ before: rollouts[PAGE - 1].id })}` }, 'Older')),
  ];

  const load = () => get('rollouts', { members: 'none', before, limit: PAGE + 1 });
  return { title: 'Rollouts', load, header, view };
}

function row(rollout) {
  const { id, databases, targets, sql } = rollout;
  return h('tr', { key: id, 'data-rollout': id },
    h('td.id', rolloutLink(id)),
    h('td.state', rolloutBadge(rollout)),
    h('td.wide', h('div.statement',
      h('a.subject', { href: `#/rollouts/${id}`, tabindex: -1 }, someOf(databases, 3)),
      h('span.muted', ` on ${someOf(targets, 3)}`),
      h('code', clip(sql, 300)))),
    h('td.status', fleetProgress(rollout)),
    h('td.tight', clip(rollout.submittedBy, 24)),
    h('td.tight', time(rollout.createdAt)));
}
