// The form. Only the very request that was planned can be submitted; any edit discards the plan.

import { queryOf, send } from '../api.js';
import { caller, may } from '../caller.js';
import { h } from '../dom.js';
import { plural } from '../format.js';
import { field, select } from '../parts/blocks.js';
import { ask } from '../parts/dialog.js';
import { problem } from '../parts/notes.js';
import { chosenOptions, optionFields, readOptions } from '../parts/option-fields.js';
import { planList } from '../parts/plans.js';
import { riskList, riskSummary } from '../parts/risks.js';
import { loadSaved, save } from '../saved.js';

/** The form's values. Each edit replaces the object, which is how a late answer notices the edit. */
let draft = loadSaved('draft') ?? {};

/** The last request that was sent without a known outcome, and its idempotency key. */
let unanswered = loadSaved('unanswered');

/** What became of the last submission, as {error} or {address}, if the form is to show that. */
let outcome = null;

let submitting = false;

export function submitPage({ redraw }) {
  /** The planning of the current draft: {request} while it runs, then with `plans` or `error`. */
  let planning = null;

  function oninput(event) {
    setDraft(Object.fromEntries(new FormData(event.currentTarget)));
    planning = null;
    if (outcome?.error) outcome = null;
    redraw();
  }

  async function plan(event) {
    event.preventDefault();
    if (status()) return;
    // After an edit, `planning` is another object, so a late answer is not shown for the new text.
    const mine = { request: requestOf(Object.fromEntries(new FormData(event.target))) };
    [planning, outcome] = [mine, null];
    redraw();
    Object.assign(mine, await send('POST', 'plans', mine.request).catch((error) => ({ error })));
    redraw();
  }

  function status() {
    if (submitting) return 'Submitting…';
    return planning && !planning.plans && !planning.error ? 'Planning…' : null;
  }

  function confirmAndSubmit() {
    if (submitting) return;
    const { request, plans } = planning;
    const risks = riskList(request, plans);
    if (risks.length === 0) {
      submit(request);
      return;
    }
    ask({
      title: `Submit to ${request.target}?`,
      content: h('div.stack.scrolling', risks),
      verb: 'Submit anyway',
      danger: true,
      act: () => { submit(request); },
    });
  }

  async function submit(request) {
    const sent = draft;
    [submitting, outcome] = [true, null];
    redraw();
    try {
      const address = await sendOnce(request);
      const untouched = draft === sent;
      if (untouched) {
        setDraft({ target: draft.target, database: draft.database });
        planning = null;
      }
      // Someone who has typed on, or gone to another page, is not pulled away from it.
      if (untouched && location.hash.startsWith('#/submit')) location.hash = address;
      else outcome = { address };
    } catch (error) {
      outcome = { error };
    }
    submitting = false;
    redraw();
  }

  const form = () => h('form.panel.padded.stack', { oninput, onsubmit: plan, onkeydown },
    h('div.fields',
      field('Target', targetChoice()),
      field('Database', h('input', { name: 'database', value: draft.database, spellcheck: 'false' }))),
    field('Statements', h('textarea', {
      name: 'sql', value: draft.sql, rows: 8, required: true, spellcheck: 'false', 'data-first': true,
    })),
    h('details', h('summary', 'Options', chosenOptions(draft)), optionFields(draft)),
    h('div.buttons.start',
      h('button', { class: !planning?.plans && 'primary', 'aria-disabled': `${status() !== null}` }, 'Show plan'),
      h('span.muted', { role: 'status' }, status() ?? 'Planning changes nothing. Ctrl+Enter does it too.')));

  const submitBar = ({ request, plans }) => h('div.submit',
    riskSummary(plans),
    outcome?.error && problem(outcome.error),
    h('div.buttons.start',
      h('button.primary', { onclick: confirmAndSubmit, 'aria-disabled': `${submitting}` },
        `Submit ${plural(plans.length, 'job')}`),
      h('span.muted', `to ${request.target}`)));

  const view = () => [
    h('div.heading', h('h1', 'New change')),
    outcome?.address && h('p.note.good', { role: 'status' },
      'Your earlier script was submitted. ', h('a', { href: outcome.address }, 'See its jobs')),
    may('operator') ? form() : h('p.empty', 'Submitting needs a token with the role operator.'),
    planning?.error && problem(planning.error),
    planning?.plans?.length === 0 && h('p.empty', 'The script has no statement to run.'),
    planning?.plans?.length > 0
      ? [planList(planning.plans), submitBar(planning)]
      : outcome?.error && problem(outcome.error),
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

function setDraft(values) {
  draft = values;
  save('draft', values);
}

/**
 * Submits, and returns the address of the jobs. Sent again after a lost answer, the same request has
 * the same idempotency key, and so runs only once.
 */
async function sendOnce(request) {
  const text = JSON.stringify(request);
  if (unanswered?.text !== text) unanswered = { text, key: `one-off:${newKey()}` };
  save('unanswered', unanswered);
  const { jobs } = await send('POST', 'jobs', request, { 'Idempotency-Key': unanswered.key });
  unanswered = null;
  save('unanswered', null);
  const [{ id, submissionId }] = jobs;
  return jobs.length === 1 ? `#/jobs/${id}` : `#/history${queryOf({ submissionId })}`;
}

/** randomUUID() is missing on a page that is served without TLS. */
function newKey() {
  return `dashboard-${crypto.getRandomValues(new Uint32Array(4)).join('-')}`;
}
