import { h } from '../dom.js';
import { bytes, count, plural } from '../format.js';
import { facts, panel, sqlBlock } from './blocks.js';
import { diff } from './diff.js';
import { jobLinks } from './job-parts.js';
import { problem, warnings } from './notes.js';

/** A dump has thousands of statements. Those with a warning or an error are shown wherever they are. */
const MOST_PLAIN = 50;
const MOST_TROUBLED = 100;

export const isTroubled = (plan) => plan.error != null || plan.warnings.length > 0;

export function planList(plans) {
  const troubled = new Set(plans.filter(isTroubled).slice(0, MOST_TROUBLED));
  const shown = plans
    .map((plan, index) => ({ plan, index }))
    .filter(({ plan, index }) => index < MOST_PLAIN || troubled.has(plan));
  const hidden = plans.length - shown.length;
  return [
    shown.map(({ plan, index }) => onePlan(plan, `Statement ${index + 1} of ${count(plans.length)}`)),
    hidden > 0 && h('p.muted', `${plural(hidden, 'more statement')} not shown.`),
  ];
}

function onePlan(plan, title) {
  return panel(title, null, h('div.plan.padded.stack',
    sqlBlock(plan.sql),
    plan.error && problem(plan.error),
    warnings(plan.warnings),
    plan.method && facts([
      ['Method', h('strong', plan.method)],
      ['Rows, estimated', count(plan.rowsEstimated)],
      ['Extra space', bytes(plan.extraBytes)],
      ['Also locks', plan.relatedTables.map((table) => `${table.database}.${table.name}`).join(', ') || false],
      ['Can be reverted', plan.revertible ? 'yes' : 'no'],
      ['Would wait for', plan.blockedBy.length > 0 && jobLinks(plan.blockedBy)],
    ]),
    plan.reason && h('p.muted', plan.reason),
    diff(plan.diff)));
}
