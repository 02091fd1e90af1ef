// All jobs, newest first. The filters and the page are in the address, so it can be shared.

import { listJobs, queryOf } from '../api.js';
import { caller } from '../caller.js';
import { h } from '../dom.js';
import { words } from '../format.js';
import { field, select } from '../parts/blocks.js';
import { FINAL_STATES, STARTED_STATES, jobTable } from '../parts/job-parts.js';

const PAGE = 50;
const STATES = [...FINAL_STATES, ...STARTED_STATES, 'queued'];
const YEARS = { min: '1970-01-02', max: '9998-12-30' };

export function historyPage({ query }) {
  const { target = '', database = '', table = '', state = '', from = '', to = '' } = query;
  const { submissionId, before } = query;
  const filter = { target, database, table, state, from, to, submissionId };
  const address = (changes) => `#/history${queryOf({ ...filter, ...changes })}`;

  function onsubmit(event) {
    event.preventDefault();
    location.hash = address(Object.fromEntries(new FormData(event.target)));
  }

  const onchange = (event) => event.target.form.requestSubmit();

  const header = () => [
    h('div.heading', h('h1', 'History')),
    h('form.filters', { onsubmit, role: 'search' },
      field('Target', select({ name: 'target', value: target, onchange },
        [['', 'any'], ...caller.targets])),
      field('State', select({ name: 'state', value: state, onchange },
        [['', 'any'], ...STATES.map((name) => [name, words(name)])])),
      field('Database', h('input', { name: 'database', value: database, placeholder: 'exact name' })),
      field('Table', h('input', { name: 'table', value: table, placeholder: 'orders or shop.orders' })),
      field('Submitted from', h('input', { name: 'from', type: 'date', value: from, ...YEARS })),
      field('To', h('input', { name: 'to', type: 'date', value: to, ...YEARS })),
      h('button', 'Filter'),
      queryOf(filter) && h('a', { href: '#/history' }, 'Clear')),
    submissionId && h('p.muted', 'Only the jobs of the script ', h('code', submissionId)),
  ];

  const view = (jobs) => [
    h('section.panel', { 'aria-label': 'Jobs' },
      jobs.length === 0 ? h('p.empty', 'No job matches.') : jobTable(jobs.slice(0, PAGE))),
    h('nav.buttons', { 'aria-label': 'More jobs' },
      before && h('a', { href: address({}) }, 'Newest'),
      jobs.length > PAGE && h('a', { href: address({ before: jobs[PAGE - 1].id }) }, 'Older')),
  ];

  const load = () => listJobs({
    target, database, table, state, submissionId, before,
    since: midnight(from, 0), until: midnight(to, 1), limit: PAGE + 1,
  });
  return { title: 'History', load, header, view };
}

/** The start of a day in the browser's zone, which is the zone of the times that the page shows. */
function midnight(date, daysLater) {
  const time = new Date(`${date}T00:00`);
  time.setDate(time.getDate() + daysLater);
  // What is no date goes to the node as it is, so that its refusal explains the mistake.
  return Number.isNaN(time.getTime()) ? date : time.toISOString();
}
