// The difference between two definitions, line by line.

import { h } from '../dom.js';

const CONTEXT = 4;

/** Past this many pairs of lines, the changed middle is shown as removed and added whole. */
const MOST_PAIRS = 2_000_000;

const TAGS = { '-': 'del', '+': 'ins', ' ': 'div' };

export function diff(before, after) {
  const lines = compare(before?.split('\n') ?? [], after?.split('\n') ?? []);
  const runs = [];
  lines.forEach((line, index) => {
    const near = lines.slice(Math.max(0, index - CONTEXT), index + CONTEXT + 1);
    const far = index > 0 && near.every(([sign]) => sign === ' ');
    if (runs.at(-1)?.far !== far) runs.push({ far, lines: [] });
    runs.at(-1).lines.push(h(TAGS[line[0]], line[1]));
  });
  return h('div.diff', runs.map((run) => (run.far && run.lines.length > CONTEXT
    ? h('details', h('summary', `${run.lines.length} unchanged lines`), run.lines)
    : run.lines)));
}

/** Returns [sign, line] for each line. One that only gained or lost its comma has not changed. */
function compare(before, after) {
  const [left, right] = [before, after].map((lines) => lines.map((line) => line.replace(/,$/, '')));
  const shortest = Math.min(left.length, right.length);
  let head = 0;
  while (head < shortest && left[head] === right[head]) head++;
  let tail = 0;
  while (head + tail < shortest && left.at(-1 - tail) === right.at(-1 - tail)) tail++;
  const [leftEnd, rightEnd] = [left.length - tail, right.length - tail];
  const common = commonLengths(left.slice(head, leftEnd), right.slice(head, rightEnd));
  const same = (line) => [' ', line];
  const lines = after.slice(0, head).map(same);
  for (let i = head, j = head; i < leftEnd || j < rightEnd;) {
    const both = i < leftEnd && j < rightEnd;
    if (both && left[i] === right[j]) {
      lines.push(same(after[j++]));
      i++;
    } else if (both ? common(i + 1 - head, j - head) >= common(i - head, j + 1 - head) : i < leftEnd) {
      lines.push(['-', before[i++]]);
    } else {
      lines.push(['+', after[j++]]);
    }
  }
  return lines.concat(after.slice(rightEnd).map(same));
}

/** Returns a function of (i, j): how many lines the two have in common from there on. */
function commonLengths(left, right) {
  if (left.length * right.length > MOST_PAIRS) return () => 0;
  const width = right.length + 1;
  const lengths = new Uint16Array((left.length + 1) * width);
  const at = (i, j) => lengths[i * width + j];
  for (let i = left.length - 1; i >= 0; i--) {
    for (let j = right.length - 1; j >= 0; j--) {
      lengths[i * width + j] =
        left[i] === right[j] ? at(i + 1, j + 1) + 1 : Math.max(at(i + 1, j), at(i, j + 1));
    }
  }
  return at;
}
