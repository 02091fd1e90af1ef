import { get, queryOf, send, targetPath } from '../api.js';
import { may } from '../caller.js';
import { h } from '../dom.js';
import { bytes, count, objectName, plural } from '../format.js';
import { facts, sqlBlock, table, time } from '../parts/blocks.js';
import { purge } from '../parts/confirmations.js';
import { ask } from '../parts/dialog.js';
import { jobLink } from '../parts/job-parts.js';
import { problem } from '../parts/notes.js';
import { acceptButton, leftoverList, targetTrouble } from '../parts/recovery.js';

const MOST_KEPT = 100;

const MODES = {
  queue: 'Jobs then run from two first-in-first-out queues, one job from each at a time.',
  concurrent: 'Jobs that do not conflict then run at the same time.',
};

export function targetsPage({ redraw, refresh }) {
  const answers = { checks: new Map(), leftovers: new Map() };

  /** Only on request: these two query the target itself, while all else comes from the metadata. */
  async function query(name, route) {
    if (answers[route].get(name)?.busy) return;
    answers[route].set(name, { busy: true });
    redraw();
    answers[route].set(name, await get(`${targetPath(name)}/${route}`).catch((error) => ({ error })));
    redraw();
  }

  function answer(name, route, draw) {
    const reply = answers[route].get(name);
    if (reply?.busy) return h('p.empty', 'Asking the server…');
    if (reply?.error) return h('div.padded', problem(reply.error));
    return reply && draw(reply[route]);
  }

  const card = (target) => h('section.panel', { key: target.name, 'aria-label': target.name },
    h('header',
      h('h2', target.name),
      target.paused && h('span.badge', { 'data-state': 'paused' }, 'paused'),
      h('div.controls',
        h('button', { onclick: () => query(target.name, 'checks') }, 'Run checks'),
        h('button', { onclick: () => query(target.name, 'leftovers') }, 'Find leftovers'),
        may('admin') && [modeButton, pauseButton, acceptButton].map((button) => button(target, refresh)))),
    h('div.padded.stack', targetTrouble(target), facts([
      ['Mode', target.mode],
      ['Paused', target.paused ? 'yes' : 'no'],
      ['Schema version', count(target.schemaVersion)],
      ['Copies at once', target.maxReorgJobs],
      ['Kept for reverts', `${plural(target.kept.length, 'table')}, ${bytes(target.keptBytes)}`],
      ['Jobs', h('a', { href: `#/history${queryOf({ target: target.name })}` }, 'History')],
    ])),
    answer(target.name, 'checks', checkList),
    answer(target.name, 'leftovers',
      (found) => leftoverList(target.name, found, () => query(target.name, 'leftovers'))),
    target.kept.length > 0 && keptTables(target, refresh));

  return {
    title: 'Targets',
    load: () => get('targets'),
    header: () => h('div.heading', h('h1', 'Targets')),
    view: ({ targets }) => targets.map(card),
  };
}

function modeButton({ name, mode }, refresh) {
  const other = mode === 'queue' ? 'concurrent' : 'queue';
  const onclick = () => ask({
    title: `Switch ${name} to ${other} mode?`,
    content: h('p', `${MODES[other]} Jobs that have started carry on.`),
    verb: 'Switch mode',
    act: () => send('PUT', `${targetPath(name)}/mode`, { mode: other }).finally(refresh),
  });
  return h('button', { onclick }, `Use ${other} mode`);
}

function pauseButton({ name, paused }, refresh) {
  const onclick = () => ask({
    title: `${paused ? 'Resume' : 'Pause'} all work on ${name}?`,
    content: h('p', paused
      ? 'Jobs start, copy and cut over there again.'
      : 'No job starts, copies or cuts over there until it is resumed. Copies keep their progress.'),
    verb: paused ? 'Resume all work' : 'Pause all work',
    danger: !paused,
    act: () => send('POST', `${targetPath(name)}/${paused ? 'resume' : 'pause'}`).finally(refresh),
  });
  return h('button', { class: paused ? 'primary' : 'risky', onclick },
    paused ? 'Resume target' : 'Pause target');
}

function checkList(checks) {
  const failingFirst = [...checks].sort((one, other) => one.ok - other.ok);
  return h('div.checks', table(['Result', 'Check', 'Finding'], failingFirst.map((check) => h('tr',
    h('td.state', h('span.badge', { 'data-state': check.ok ? 'done' : 'failed' },
      check.ok ? 'passes' : 'fails')),
    h('td.tight', check.name),
    h('td.wide', check.message, !check.ok && check.fix && sqlBlock(check.fix))))));
}

function keptTables({ name, kept }, refresh) {
  const largest = [...kept].sort((one, other) => other.bytes - one.bytes).slice(0, MOST_KEPT);
  const rows = largest.map(({ jobId, table: original, keptAs, bytes: size, until }) =>
    h('tr', { key: objectName(keptAs), 'data-job': jobId },
      h('td.id', jobLink(jobId)),
      h('td.wide', h('div.statement', h('strong', objectName(original)), h('code', objectName(keptAs)))),
      h('td.tight', bytes(size)),
      h('td.tight', time(until)),
      h('td.actions', may('admin') && h('div.controls', h('button.risky',
        { onclick: () => purge({ id: jobId, target: name }, refresh) }, 'Purge')))));
  return h('div.kept',
    table(['Job', 'Kept table', 'Size', 'Kept until', ''], rows),
    kept.length > MOST_KEPT && h('p.empty', `These are the ${MOST_KEPT} largest.`));
}
