// The form. Only the very request that was planned can be submitted; any edit discards the plan.

import { queryOf, send } from '../api.js';
import { caller, may } from '../caller.js';
import { h } from '../dom.js';
import { plural } from '../format.js';
import { field, select } from '../parts/blocks.js';
import { ask } from '../parts/dialog.js';
import { problem } from '../parts/notes.js';
import { optionFields, readOptions } from '../parts/option-fields.js';
import { isTroubled, planList } from '../parts/plans.js';

/** The form's values outlast a look at another page. */
let draft = {};

/** The last request that was sent without a known outcome, and its key. */
let unanswered = null;

export function submitPage({ redraw }) {
  let planned = null;
  let error = null;
  let busy = null;
  let edits = 0;

  function oninput(event) {
    draft = Object.fromEntries(new FormData(event.currentTarget));
    edits++;
    planned = null;
    redraw();
  }

  async function attempt(label, work) {
    if (busy) return;
    [busy, error] = [label, null];
    redraw();
    await work().catch((refusal) => { error = refusal; });
    busy = null;
    redraw();
  }

  function plan(event) {
    event.preventDefault();
    const request = requestOf(Object.fromEntries(new FormData(event.target)));
    const asked = edits;
    attempt('Planning…', async () => {
      planned = null;
      const { plans } = await send('POST', 'plans', request);
      if (asked === edits) planned = { request, plans };
    });
  }

  function confirmAndSubmit() {
    const { request, plans } = planned;
    const risks = risksOf(request, plans);
    if (risks.length === 0) {
      attempt('Submitting…', () => submit(request));
      return;
    }
    ask({
      title: `Submit to ${request.target}?`,
      content: h('ul', risks.map((risk) => h('li', risk))),
      verb: 'Submit anyway',
      danger: true,
      act: () => submit(request),
    });
  }

  const form = () => h('form.panel.padded.stack', { oninput, onsubmit: plan, onkeydown },
    h('div.fields',
      field('Target', targetChoice()),
      field('Database', h('input', { name: 'database', value: draft.database, spellcheck: 'false' }))),
    field('Statements', h('textarea', {
      name: 'sql', value: draft.sql, rows: 8, required: true, spellcheck: 'false', 'data-first': true,
    })),
    h('details', h('summary', 'Options'), optionFields(draft)),
    h('div.buttons.start',
      h('button', { class: !planned && 'primary', 'aria-disabled': `${busy !== null}` }, 'Show plan'),
      h('span.muted', { role: 'status' }, busy ?? 'Planning changes nothing. Ctrl+Enter does it too.')));

  const view = () => [
    h('div.heading', h('h1', 'New change')),
    may('operator') ? form() : h('p.empty', 'Submitting needs a token with the role operator.'),
    planned && planList(planned.plans),
    error && problem(error),
    planned && h('div.buttons.start.submit',
      h('button.primary', { onclick: confirmAndSubmit, 'aria-disabled': `${busy !== null}` },
        `Submit ${plural(planned.plans.length, 'job')}`),
      h('span.muted', `to ${planned.request.target}`)),
  ];

  return { title: 'New change', view };
}

/** Among several targets none is chosen beforehand: the first may be production. */
function targetChoice() {
  const only = caller.targets.length === 1;
  const value = only ? caller.targets[0] : draft.target ?? '';
  return select({ name: 'target', value, required: true },
    only ? caller.targets : [['', 'choose…'], ...caller.targets]);
}

function onkeydown(event) {
  if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) event.currentTarget.requestSubmit();
}

function requestOf(values) {
  const { target, database, sql } = values;
  return { target, database: database || null, sql, options: readOptions(values) };
}

function risksOf(request, plans) {
  const risk = (test, text) => {
    const found = plans.filter(test).length;
    return found > 0 && `${text}: ${plural(found, 'statement')}.`;
  };
  return [
    risk((plan) => /\b(drop|truncate)\b/i.test(plan.sql), 'Contains DROP or TRUNCATE'),
    risk(isTroubled, 'Has a warning or an error in its plan'),
    request.options.strategy === 'native' && 'The strategy native may block writes while it runs.',
  ].filter(Boolean);
}

/** Sent again after a lost answer, the same request has the same key, and so runs only once. */
async function submit(request) {
  const text = JSON.stringify(request);
  if (unanswered?.text !== text) unanswered = { text, key: newKey() };
  const { jobs } = await send('POST', 'jobs', request, { 'Idempotency-Key': unanswered.key });
  unanswered = null;
  draft = { target: draft.target, database: draft.database };
  const [{ id, submissionId }] = jobs;
  location.hash = jobs.length === 1 ? `#/jobs/${id}` : `#/history${queryOf({ submissionId })}`;
}

/** randomUUID() is missing on a page that is served without TLS. */
function newKey() {
  return `dashboard-${crypto.getRandomValues(new Uint32Array(4)).join('-')}`;
}
