// The form for one script on one target.

import { queryOf } from '../api.js';
import { caller } from '../caller.js';
import { h } from '../dom.js';
import { plural } from '../format.js';
import { field, select } from '../parts/blocks.js';
import { readOptions } from '../parts/option-fields.js';
import { plannedForm } from '../parts/planned-form.js';
import { planList } from '../parts/plans.js';
import { riskList, riskSummary } from '../parts/risks.js';

export const submitPage = plannedForm({
  title: 'New change',
  route: '#/submit',
  storage: 'draft',
  fields: (draft) => [
    field('Target', targetChoice(draft)),
    field('Database', h('input', { name: 'database', value: draft.database, spellcheck: 'false' })),
  ],
  kept: ['target', 'database'],
  requestOf,
  planPath: 'plans',
  submitPath: 'jobs',
  plan,
  addressOf,
  linkText: 'See its jobs',
});

/** Among several targets none is chosen beforehand: the first may be production. */
function targetChoice(draft) {
  const only = caller.targets.length === 1;
  const value = only ? caller.targets[0] : draft.target ?? '';
  return select({ name: 'target', value, required: true },
    only ? caller.targets : [['', 'choose…'], ...caller.targets]);
}

function requestOf(values) {
  const { target, database, sql } = values;
  return { target, database: database || null, sql, options: readOptions(values) };
}

function plan({ plans }, request) {
  if (plans.length === 0) return { content: h('p.empty', 'The script has no statement to run.') };
  const risks = riskList(request, plans);
  return {
    content: planList(plans),
    risks: riskSummary(plans),
    verb: `Submit ${plural(plans.length, 'job')}`,
    where: `to ${request.target}`,
    question: risks.length > 0 && {
      title: `Submit to ${request.target}?`,
      content: h('div.stack.scrolling', risks),
      verb: 'Submit anyway',
      danger: true,
    },
  };
}

function addressOf({ jobs }) {
  const [{ id, submissionId }] = jobs;
  return jobs.length === 1 ? `#/jobs/${id}` : `#/history${queryOf({ submissionId })}`;
}
