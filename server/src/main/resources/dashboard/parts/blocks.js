// Small building blocks that all pages share.

import { h } from '../dom.js';
import { clip, dateTime } from '../format.js';

/** Laying out megabytes of one statement would freeze the tab. */
const LONGEST_SQL = 100_000;

export function panel(title, aside, ...content) {
  return h('section.panel', { 'aria-label': title },
    h('header', h('h2', title), aside && h('span.muted', aside)),
    content);
}

export function table(headings, rows) {
  return h('table',
    h('thead', h('tr', headings.map((heading) => h('th', { scope: 'col' }, heading)))),
    h('tbody', rows));
}

/** A list of [name, value], less those without a value. */
export function facts(pairs) {
  const known = pairs.filter(([, value]) => value != null && value !== false);
  return h('dl.facts', known.map(([name, value]) =>
    h('div', { key: name }, h('dt', name), h('dd', value))));
}

export function time(instant) {
  return instant && h('time', { datetime: instant, title: instant }, dateTime(instant));
}

export function sqlBlock(sql) {
  return h('pre.sql', { tabindex: 0 }, clip(sql, LONGEST_SQL));
}

/** Links only to http and https: an address with another scheme could run script in this page. */
export function workflowLink({ workflowId, workflowUrl }) {
  if (!/^https?:\/\//i.test(workflowUrl ?? '')) return workflowId;
  return h('a', { href: workflowUrl, target: '_blank', rel: 'noopener noreferrer' }, workflowId);
}

export function field(label, control, hint) {
  return h('label.field', h('span', label), control, hint && h('small.muted', hint));
}

/** Choices are values, or [value, label]. */
export function select(properties, choices) {
  return h('select', properties, choices.map((choice) => {
    const [value, label] = Array.isArray(choice) ? choice : [choice, choice];
    return h('option', { value }, label);
  }));
}
