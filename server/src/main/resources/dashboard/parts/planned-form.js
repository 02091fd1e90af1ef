// A form that plans before it submits. Only the very request that was planned can be submitted; any
// edit discards the plan.

import { send } from '../api.js';
import { may } from '../caller.js';
import { h } from '../dom.js';
import { loadSaved, save } from '../saved.js';
import { field } from './blocks.js';
import { ask } from './dialog.js';
import { problem } from './notes.js';
import { chosenOptions, optionFields } from './option-fields.js';

/**
 * Returns a page. Its draft outlives a visit, so call this once for each kind of form. `kind` has:
 *
 * - title, route, and `storage`, the name under which the draft is saved
 * - fields(draft): the fields above the statements; `kept`: the names of those that stay after a submission
 * - requestOf(values), planPath and submitPath
 * - plan(reply, request): {content, risks, verb, where, question}. Without `verb` there is nothing to
 *   submit, and without `question` nothing to confirm
 * - addressOf(reply) and linkText: where to see what was submitted
 */
export function plannedForm(kind) {
  /** The form's values. Each edit replaces the object, which is how a late answer notices the edit. */
  let draft = loadSaved(kind.storage) ?? {};

  /** The last request that was sent without a known outcome, and its idempotency key. */
  let unanswered = loadSaved(`${kind.storage}.unanswered`);

  /** What became of the last submission, as {error} or {address}, if the form is to show that. */
  let outcome = null;

  let submitting = false;

  function setDraft(values) {
    draft = values;
    save(kind.storage, values);
  }

  /** Sent again after a lost answer, the same request has the same key, and so runs only once. */
  async function sendOnce(request) {
    const text = JSON.stringify(request);
    if (unanswered?.text !== text) unanswered = { text, key: `one-off:${newKey()}` };
    save(`${kind.storage}.unanswered`, unanswered);
    const reply = await send('POST', kind.submitPath, request, { 'Idempotency-Key': unanswered.key });
    unanswered = null;
    save(`${kind.storage}.unanswered`, null);
    return kind.addressOf(reply);
  }

  return ({ redraw }) => {
    /** The planning of the current draft: {request} while it runs, then with `plan` or `error`. */
    let planning = null;

    function oninput(event) {
      setDraft(Object.fromEntries(new FormData(event.currentTarget)));
      planning = null;
      if (outcome?.error) outcome = null;
      redraw();
    }

    async function showPlan(event) {
      event.preventDefault();
      if (status()) return;
      // After an edit, `planning` is another object, so a late answer is not shown for the new text.
      const mine = { request: kind.requestOf(Object.fromEntries(new FormData(event.target))) };
      [planning, outcome] = [mine, null];
      redraw();
      try {
        mine.plan = kind.plan(await send('POST', kind.planPath, mine.request), mine.request);
      } catch (error) {
        mine.error = error;
      }
      redraw();
    }

    function status() {
      if (submitting) return 'Submitting…';
      return planning && !planning.plan && !planning.error ? 'Planning…' : null;
    }

    function confirmAndSubmit() {
      if (submitting) return;
      const { request, plan: { question } } = planning;
      if (question) ask({ ...question, act: () => { submit(request); } });
      else submit(request);
    }

    async function submit(request) {
      const sent = draft;
      [submitting, outcome] = [true, null];
      redraw();
      try {
        const address = await sendOnce(request);
        const untouched = draft === sent;
        if (untouched) {
          setDraft(Object.fromEntries(kind.kept.map((name) => [name, draft[name]])));
          planning = null;
        }
        // Someone who has typed on, or gone to another page, is not pulled away from it.
        if (untouched && location.hash.startsWith(kind.route)) location.hash = address;
        else outcome = { address };
      } catch (error) {
        outcome = { error };
      }
      submitting = false;
      redraw();
    }

    const form = () => h('form.panel.padded.stack', { oninput, onsubmit: showPlan, onkeydown },
      h('div.fields', kind.fields(draft)),
      field('Statements', h('textarea', {
        name: 'sql', value: draft.sql, rows: 8, required: true, spellcheck: 'false', 'data-first': true,
      })),
      h('details', h('summary', 'Options', chosenOptions(draft)), optionFields(draft)),
      h('div.buttons.start',
        h('button', { class: !planning?.plan && 'primary', 'aria-disabled': `${status() !== null}` }, 'Show plan'),
        h('span.muted', { role: 'status' }, status() ?? 'Planning changes nothing. Ctrl+Enter does it too.')));

    const submitBar = ({ risks, verb, where }) => h('div.submit',
      risks,
      outcome?.error && problem(outcome.error),
      h('div.buttons.start',
        h('button.primary', { onclick: confirmAndSubmit, 'aria-disabled': `${submitting}` }, verb),
        h('span.muted', where)));

    const view = () => [
      h('div.heading', h('h1', kind.title)),
      outcome?.address && h('p.note.good', { role: 'status' },
        'Your earlier script was submitted. ', h('a', { href: outcome.address }, kind.linkText)),
      may('operator') ? form() : h('p.empty', 'Submitting needs a token with the role operator.'),
      planning?.error && problem(planning.error),
      planning?.plan?.content,
      planning?.plan?.verb ? submitBar(planning.plan) : outcome?.error && problem(outcome.error),
    ];

    return { title: kind.title, view };
  };
}

function onkeydown(event) {
  if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) event.currentTarget.requestSubmit();
}

/** randomUUID() is missing on a page that is served without TLS. */
function newKey() {
  return `dashboard-${crypto.getRandomValues(new Uint32Array(4)).join('-')}`;
}
