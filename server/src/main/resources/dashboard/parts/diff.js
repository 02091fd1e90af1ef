// Draws the diff that the node sends: lines that start with "+ ", "- " or two spaces.

import { h } from '../dom.js';

const FORWARDS = { '-': 'del', '+': 'ins', ' ': 'div' };
const BACKWARDS = { '-': 'ins', '+': 'del', ' ': 'div' };

export const diff = (lines) => draw(lines, FORWARDS);

/** What undoing the change does to the definition. */
export const reversedDiff = (lines) => draw(lines, BACKWARDS);

function draw(lines, tags) {
  return lines.length > 0 && h('div.diff', lines.map((line) => h(tags[line[0]], line.slice(2))));
}
