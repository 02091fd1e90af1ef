// Draws what blocks what: each job stands to the right of all that it waits for.

import { h } from '../dom.js';
import { clip, count, percent, subject, words } from '../format.js';
import { panel } from './blocks.js';

const BOX = { width: 196, height: 46 };
const CELL = { width: 240, height: 58 };

/** More would be a wall of boxes; the table of waiting jobs has the rest. */
const MOST_COLUMNS = 8;
const MOST_WAITING = 24;
const MOST_BLOCKERS = 4;

/** The jobs are in id order, which puts each after its blockers. */
export function blockers(jobs) {
  const waiting = jobs.filter((job) => job.blockedBy.length > 0);
  if (waiting.length === 0) return null;
  const boxes = layOut(waiting, new Map(jobs.map((job) => [job.id, job])));
  const hidden = waiting.length - boxes.filter((box) => box.blockers.length > 0).length;
  const width = Math.max(...boxes.map((box) => box.x)) + BOX.width + 2;
  const height = Math.max(...boxes.map((box) => box.y)) + BOX.height + 2;
  return panel('What blocks what',
    `An arrow leads to the job that waits${hidden ? ` · ${count(hidden)} more not drawn` : ''}`,
    h('div.scroll.padded', h('svg.blockers', { width, height, viewBox: `-1 -1 ${width} ${height}` },
      boxes.flatMap((box) => box.blockers.map((blocker) => arrow(blocker, box))),
      boxes.map(drawBox))));
}

function layOut(waiting, known) {
  const boxes = new Map();
  const left = new Set();
  const newBox = (id, column, before) =>
    boxes.set(id, { id, job: known.get(id), column, blockers: before, followers: [] }).get(id);
  let room = MOST_WAITING;
  for (const job of waiting) {
    const ids = job.blockedBy.slice(0, MOST_BLOCKERS);
    const column = 1 + Math.max(...ids.map((id) => boxes.get(id)?.column ?? 0));
    if (room === 0 || column >= MOST_COLUMNS || ids.some((id) => left.has(id))) {
      left.add(job.id);
      continue;
    }
    room--;
    const before = ids.map((id) => boxes.get(id) ?? newBox(id, 0, []));
    before.find((box) => box.column === column - 1).followers.push(newBox(job.id, column, before));
  }
  const all = [...boxes.values()].sort((one, other) => one.id - other.id);
  all.filter((box) => box.column === 0).reduce((row, box) => place(box, row), 0);
  return all;
}

/** Puts a box on that row, with its followers beside and below it; returns the next free row. */
function place(box, row) {
  box.x = box.column * CELL.width;
  box.y = row * CELL.height;
  return Math.max(row + 1, box.followers.reduce((free, next) => place(next, free), row));
}

/** A long arrow runs in the gap between rows, where no box hides it. */
function arrow(from, to) {
  const gap = CELL.width - BOX.width;
  const [x1, y1] = [from.x + BOX.width, from.y + BOX.height / 2];
  const [x2, y2] = [to.x - 2, to.y + BOX.height / 2];
  const bend = (x, y, endX, endY) => `C${x + gap / 2},${y} ${x + gap / 3},${endY} ${endX},${endY}`;
  const lane = y1 + (y2 > y1 ? 1 : -1) * CELL.height / 2;
  const line = to.column - from.column === 1
    ? bend(x1, y1, x2, y2)
    : `${bend(x1, y1, x1 + gap, lane)}H${to.x - gap}${bend(to.x - gap, lane, x2, y2)}`;
  return h('path.arrow', {
    key: `${from.id}-${to.id}`,
    'data-from': from.id,
    'data-to': to.id,
    d: `M${x1},${y1}${line}m-6,-4l6,4l-6,4`,
  });
}

function drawBox({ id, job, x, y }) {
  const done = job?.progress ? ` · ${percent(job.progress.percent)}` : '';
  return h('a', { key: id, href: `#/jobs/${id}`, 'data-state': job?.state ?? 'queued' },
    h('title', job ? clip(job.sql, 300) : `Job ${id}`),
    h('rect', { x, y, rx: 6, ...BOX }),
    h('text', { x: x + 11, y: y + 19 },
      h('tspan.number', `#${id}`),
      job && h('tspan.condition', { dx: 7 }, words(job.state) + done)),
    job && h('text.name', { x: x + 11, y: y + 36 }, clip(subject(job), 24)));
}
