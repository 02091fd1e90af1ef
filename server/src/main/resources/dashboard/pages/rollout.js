// One rollout: what needs attention first, and then all its members as a grid.

import { get } from '../api.js';
import { h } from '../dom.js';
import { clip, count, someOf } from '../format.js';
import { facts, panel, sqlBlock, table, time, workflowLink } from '../parts/blocks.js';
import { jobLink, stateBadge } from '../parts/job-parts.js';
import { memberGrid } from '../parts/member-grid.js';
import { problem } from '../parts/notes.js';
import { rolloutControls } from '../parts/rollout-controls.js';
import { fleetProgress, memberName, rolloutBadge } from '../parts/rollout-parts.js';

const MOST_TROUBLED = 100;

/** 10,000 members are over a megabyte, so while no count changes they are read only this often. */
const MEMBERS_MAX_AGE_MS = 10_000;

export function rolloutPage({ id, redraw, refresh }) {
  const grid = memberGrid(redraw);
  let known = null;

  async function load() {
    const fresh = known && performance.now() - known.at < MEMBERS_MAX_AGE_MS;
    const brief = fresh && await get(`rollouts/${id}`, { members: 'none' });
    if (brief && situation(brief) === known.situation) return { ...brief, members: known.members };
    const rollout = await get(`rollouts/${id}`);
    known = { members: rollout.members, situation: situation(rollout), at: performance.now() };
    return rollout;
  }

  const view = (rollout) => [
    h('div.heading',
      h('h1', h('span.muted', `Rollout #${id} `), someOf(rollout.databases, 3)),
      rolloutBadge(rollout),
      rolloutControls(rollout, () => {
        known = null;
        refresh();
      })),
    rollout.error && problem(rollout.error),
    rollout.waitingFor && h('p.note', rollout.waitingFor.message),
    Object.entries(rollout.heldTargets).map(([target, { message }]) =>
      h('p.note.warn', { key: target }, `The members on ${target} wait. `, message)),
    h('section.panel.padded.stack', { 'aria-label': 'Summary' },
      sqlBlock(rollout.sql), fleetProgress(rollout), summary(rollout)),
    troubled(rollout.members),
    grid(rollout),
  ];

  return { title: `Rollout ${id}`, load, view };
}

const situation = ({ state, counts }) => JSON.stringify([state, Object.entries(counts).sort()]);

function summary(rollout) {
  const options = Object.entries(rollout.options).map(([name, value]) => `${name}=${value}`);
  return facts([
    ['Targets', someOf(rollout.targets, 10)],
    ['Canaries', count(rollout.canaries)],
    ['At once', count(rollout.concurrency)],
    ['Failures allowed', count(rollout.maxFailures)],
    ['Options', options.length > 0 && options.join(', ')],
    ['Started', [time(rollout.createdAt), ` by ${rollout.submittedBy}`]],
    ['Finished', time(rollout.finishedAt)],
    ['Temporal workflow', workflowLink(rollout)],
  ]);
}

function troubled(members) {
  const all = ['failed', 'paused'].flatMap((state) => members.filter((member) => member.state === state));
  const aside = all.length > MOST_TROUBLED ? `the first ${MOST_TROUBLED} of ${count(all.length)}` : count(all.length);
  return all.length > 0 && panel('Failed or paused', aside, h('div.events', { tabindex: 0 },
    table(['Member', 'State', 'Job', 'Cause'], all.slice(0, MOST_TROUBLED).map((member) =>
      h('tr', { key: memberName(member) },
        h('td.tight', h('strong', memberName(member))),
        h('td.state', stateBadge(member)),
        h('td.id', member.jobId && jobLink(member.jobId)),
        h('td.wide.bad-text', member.error && clip(member.error.message, 600)))))));
}
