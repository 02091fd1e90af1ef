import { h } from '../dom.js';
import { count, dateTime, shortCount } from '../format.js';
import { panel } from './blocks.js';

/** Plots the copy rate. The drawing is 100 by 100 and is stretched; the labels are not. */
export function ratePlot(samples, pauses) {
  const rates = withPauses(samples, pauses);
  if (rates.length < 2) {
    return panel('Copy rate', null, h('p.empty', 'Too few samples to plot.'));
  }
  const [start, end] = [rates[0], rates.at(-1)].map(({ at }) => at);
  const peak = Math.max(...rates.map((sample) => sample.rowsPerSecond));
  const top = roundUp(peak);
  const points = rates.map((sample) => ({
    ...sample,
    x: (100 * (sample.at - start)) / Math.max(1, end - start),
    y: 100 - (100 * sample.rowsPerSecond) / top,
  }));
  const line = points.map(({ x, y }) => `${x.toFixed(2)},${y.toFixed(2)}`).join(' ');
  const summary = `rows per second · peak ${count(peak)}`;
  return panel('Copy rate', summary, h('div.plot.padded',
    h('div.scale', [top, top / 2, 0].map((value) => h('span', shortCount(value)))),
    h('svg', { viewBox: '0 0 100 100', preserveAspectRatio: 'none', role: 'img', 'aria-label': summary },
      h('path.grid', { d: 'M0,0H100M0,50H100M0,100H100' }),
      h('polygon', { points: `0,100 ${line} 100,100` }),
      h('polyline', { points: line }),
      points.slice(1).map((point, index) => tooltip(points[index].x, point))),
    h('div.axis', h('span', dateTime(start)), h('span', dateTime(end)))));
}

/** A paused job records no samples, so a line between its samples would show it as copying on. */
function withPauses(samples, pauses) {
  const measured = samples
    .map(({ at, rowsPerSecond }) => ({ at: Date.parse(at), rowsPerSecond }))
    .filter(({ at }) => !pauses.some(({ from, to }) => at >= from && at <= to));
  const zeros = pauses.flatMap(({ from, to }) => [from, to].map((at) => ({ at, rowsPerSecond: 0 })));
  return [...measured, ...zeros].sort((one, other) => one.at - other.at);
}

function tooltip(from, { x, at, rowsPerSecond }) {
  return h('rect', { x: from, width: Math.max(0, x - from), height: 100 },
    h('title', `${dateTime(at)}: ${count(rowsPerSecond)} rows/s`));
}

function roundUp(value) {
  const unit = 10 ** Math.floor(Math.log10(Math.max(1, value)));
  return unit * [1, 2, 3, 4, 6, 8, 10].find((factor) => factor * unit >= value);
}
