// The members of a rollout, one cell each, with filters by state and by name.

import { h } from '../dom.js';
import { clip, count, plural } from '../format.js';
import { panel } from './blocks.js';
import { tell } from './dialog.js';
import { SIGNS, memberCount, memberName } from './rollout-parts.js';

/** Beyond this many, names would not fit on a few screens, and a cell has only its sign. */
const MOST_NAMED = 200;

/** Returns a function that draws a rollout's grid, and remembers the filters in between. */
export function memberGrid(redraw) {
  let state = null;
  let text = '';
  let drawn = null;

  function filterButton(choice, label) {
    const onclick = () => {
      state = choice;
      redraw();
    };
    const properties = { key: String(choice), onclick, 'data-state': choice, 'aria-pressed': `${state === choice}` };
    return h('button.small', properties, choice && h('span.sign', { 'aria-hidden': 'true' }, SIGNS[choice]), label);
  }

  function oninput(event) {
    text = event.target.value;
    redraw();
  }

  /** The same description is not compared again, which matters with 10,000 cells. */
  function cachedCells(members) {
    if (drawn?.members !== members || drawn.state !== state || drawn.text !== text) {
      const wanted = text.trim().toLowerCase();
      const shown = members.filter((member) =>
        (state === null || member.state === state) && memberName(member).toLowerCase().includes(wanted));
      drawn = { members, state, text, cells: cells(shown) };
    }
    return drawn.cells;
  }

  return (rollout) => panel('Members', null, h('div.padded.stack',
    h('div.buttons.start.legend',
      filterButton(null, `All ${count(memberCount(rollout))}`),
      Object.keys(SIGNS).filter((choice) => rollout.counts[choice] > 0 || choice === state).map((choice) =>
        filterButton(choice, `${count(rollout.counts[choice] ?? 0)} ${choice}`)),
      h('input', { name: 'member', type: 'search', value: text, oninput, placeholder: 'Find a database', 'aria-label': 'Find a database' })),
    cachedCells(rollout.members)));
}

function cells(members) {
  if (members.length === 0) return h('p.empty', 'No member matches.');
  const named = members.length <= MOST_NAMED;
  return h('div.stack', [...Map.groupBy(members, ({ target }) => target)].map(([target, own]) =>
    h('div', { key: target },
      h('h3.muted', `${target} · ${plural(own.length, 'database')}`),
      h('div.cells', { class: named && 'named' }, own.map((member) => cell(member, named))))));
}

function cell(member, named) {
  const { database, state, jobId, error } = member;
  const title = `${database}: ${state}${error ? `. ${clip(error.message, 200)}` : ''}`;
  // Thousands of stops would trap a keyboard. The filters narrow the grid to cells that have one.
  const tabindex = named || state === 'failed' ? null : -1;
  const common = { key: database, title, 'data-state': state, 'aria-label': `${database}: ${state}` };
  const content = named ? [h('span.sign', SIGNS[state]), database] : SIGNS[state];
  if (jobId) return h('a.cell', { ...common, tabindex, href: `#/jobs/${jobId}` }, content);
  if (error) return h('button.cell', { ...common, tabindex, onclick: () => tell(memberName(member), error) }, content);
  return h('span.cell', { ...common, role: 'img' }, content);
}
