// The form for one script over many databases. Its plan groups the databases that agree.

import { caller } from '../caller.js';
import { h } from '../dom.js';
import { count, plural, someOf } from '../format.js';
import { field, panel } from '../parts/blocks.js';
import { diff } from '../parts/diff.js';
import { problem } from '../parts/notes.js';
import { readOptions } from '../parts/option-fields.js';
import { plannedForm } from '../parts/planned-form.js';
import { planList } from '../parts/plans.js';
import { riskList } from '../parts/risks.js';
import { memberName } from '../parts/rollout-parts.js';

const MOST_GROUPS = 20;
const MOST_NAMES = 12;

const LIMITS = [
  { name: 'canaries', label: 'Canaries', usual: 1, min: 0, hint: 'Finish before the others start' },
  { name: 'concurrency', label: 'At once', usual: 4, min: 1 },
  { name: 'maxFailures', label: 'Failures allowed', usual: 0, min: 0, hint: 'One more pauses the rollout' },
];

export const newRolloutPage = plannedForm({
  title: 'New rollout',
  route: '#/rollouts/new',
  storage: 'rollout-draft',
  fields,
  kept: ['targets', 'databases'],
  requestOf,
  planPath: 'rollout-plans',
  submitPath: 'rollouts',
  plan,
  addressOf: ({ id }) => `#/rollouts/${id}`,
  linkText: 'See its rollout',
});

function fields(draft) {
  const names = (name, value) => h('input', { name, value, required: true, spellcheck: 'false' });
  const only = caller.targets.length === 1 ? caller.targets[0] : '';
  return [
    field('Targets', names('targets', draft.targets ?? only), `* for all, or names: ${someOf(caller.targets, 5)}`),
    field('Databases', names('databases', draft.databases), 'As in tenant_*, billing'),
    LIMITS.map(({ name, label, usual, min, hint }) =>
      field(label, h('input', { name, type: 'number', min, value: draft[name], placeholder: usual }), hint)),
  ];
}

function requestOf(values) {
  const list = (text) => text.split(',').map((name) => name.trim()).filter(Boolean);
  return {
    targets: list(values.targets),
    databases: list(values.databases),
    sql: values.sql,
    options: readOptions(values),
    ...Object.fromEntries(LIMITS.map(({ name, usual }) => [name, values[name] ? Number(values[name]) : usual])),
  };
}

function plan({ groups }, request) {
  const members = groups.flatMap((group) => group.members);
  const databases = plural(members.length, 'database');
  const where = `on ${someOf([...new Set(members.map(({ target }) => target))], 5)}`;
  const failing = groups.filter(fails).flatMap((group) => group.members).length;
  const risks = [
    failing > 0 && h('div.bad-text', `The plan fails for ${plural(failing, 'database')}.`),
    groups.length > 1 && h('div.warn-text',
      `Outside the largest group: ${plural(members.length - groups[0].members.length, 'database')}.`),
  ];
  const removals = riskList(request, distinctPlans(groups));
  return {
    content: [
      groups.slice(0, MOST_GROUPS).map(groupPanel),
      groups.length > MOST_GROUPS && h('p.muted',
        `${plural(groups.length - MOST_GROUPS, 'smaller group')} not shown. `,
        h('code', 'alterflow rollout plan --json'), ' lists them all.'),
    ],
    risks: h('div.risks', risks),
    verb: `Roll out to ${databases}`,
    where,
    question: {
      title: `Roll out to ${databases} ${where}?`,
      content: h('div.stack.scrolling',
        h('p', request.canaries > 0 && `After ${plural(request.canaries, 'canary database')}, `,
          `${count(request.concurrency)} will run at once. The rollout pauses when more than `,
          `${count(request.maxFailures)} fail.`),
        risks, removals),
      verb: 'Start rollout',
      danger: failing > 0 || removals.length > 0,
    },
  };
}

const fails = ({ error, plans }) => error != null || plans.some((one) => one.error != null);

/** Most groups share their risks, and the confirmation should name each risk once. */
function distinctPlans(groups) {
  const key = ({ sql, error, warnings, revertible }) =>
    JSON.stringify([sql, error?.code, warnings.map(({ code }) => code), revertible]);
  return [...new Map(groups.flatMap(({ plans }) => plans).map((one) => [key(one), one])).values()];
}

function groupPanel(group, index) {
  return panel(`Group ${index + 1}`, plural(group.members.length, 'database'), h('div.padded.stack',
    h('p.members', someOf(group.members.map(memberName), MOST_NAMES)),
    group.error && problem(group.error),
    group.drift.length > 0 && h('div.drift.stack', h('p.muted', 'How it differs from group 1:'), diff(group.drift)),
    group.plans.length > 0 && h('details', { open: index === 0 || fails(group) },
      h('summary', `The plan for ${memberName(group.members[0])}`),
      h('div.stack', planList(group.plans)))));
}
