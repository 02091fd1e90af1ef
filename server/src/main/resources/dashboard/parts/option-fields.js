// The job options of the form. One that is left empty takes the target's default.

import { h } from '../dom.js';
import { field, select } from './blocks.js';

const YES_NO = [['true', 'yes'], ['false', 'no']];

const OPTIONS = [
  { name: 'strategy', label: 'Strategy', choices: ['auto', 'copy', 'native'] },
  { name: 'cutOver', label: 'Cut-over', choices: ['auto', 'manual'] },
  { name: 'maxRowsPerSecond', label: 'Rows per second', min: 0 },
  { name: 'threads', label: 'Threads', min: 1 },
  { name: 'batchSize', label: 'Rows in a chunk', min: 1 },
  { name: 'lockTimeoutSeconds', label: 'Lock timeout, seconds', min: 0 },
  { name: 'onError', label: 'If rows do not fit', choices: ['fail', 'pause'] },
  { name: 'replicaSafe', label: 'Replica-safe', choices: YES_NO },
  { name: 'inOrder', label: 'Run in order', choices: YES_NO },
  { name: 'sqlMode', label: 'SQL mode' },
  { name: 'timeZone', label: 'Time zone' },
];

export function optionFields(values) {
  return h('div.fields', OPTIONS.map(({ name, label, choices, min }) => {
    const value = values[name] ?? '';
    const type = min === undefined ? 'text' : 'number';
    return field(label, choices
      ? select({ name, value }, [['', 'default'], ...choices])
      : h('input', { name, type, min, value, placeholder: 'default' }));
  }));
}

/** Returns the options as the API takes them. */
export function readOptions(values) {
  return Object.fromEntries(OPTIONS.filter(({ name }) => values[name]).map(({ name, choices, min }) => {
    if (choices === YES_NO) return [name, values[name] === 'true'];
    return [name, min === undefined ? values[name] : Number(values[name])];
  }));
}
