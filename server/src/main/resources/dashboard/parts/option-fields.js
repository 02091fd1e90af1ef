// The fields for a job's options. One that is left empty takes the target's default.

import { h } from '../dom.js';
import { field, select } from './blocks.js';

const YES_NO = [['true', 'yes'], ['false', 'no']];

const OPTIONS = [
  { name: 'strategy', label: 'Strategy', choices: ['auto', 'copy', 'native'] },
  { name: 'cutOver', label: 'Cut-over', choices: ['auto', 'manual'] },
  { name: 'window', label: 'Window', hint: 'As in Mon-Fri 22:00-05:00 Europe/Berlin' },
  { name: 'maxRowsPerSecond', label: 'Rows per second', min: 0 },
  { name: 'threads', label: 'Threads', min: 1 },
  { name: 'batchSize', label: 'Rows in a chunk', min: 1 },
  { name: 'lockTimeoutSeconds', label: 'Lock timeout, seconds', min: 0 },
  { name: 'maxLockWaitMillis', label: 'Longest lock wait, ms', min: 50 },
  { name: 'onError', label: 'If rows do not fit', choices: ['fail', 'pause'] },
  { name: 'replicaSafe', label: 'Replica-safe', choices: YES_NO },
  { name: 'inOrder', label: 'Run in order', choices: YES_NO },
  { name: 'sqlMode', label: 'SQL mode' },
  { name: 'timeZone', label: 'Time zone' },
];

/** The fields of all options, or of the named ones. */
export function optionFields(values, names) {
  const shown = OPTIONS.filter(({ name }) => !names || names.includes(name));
  return h('div.fields', shown.map(({ name, label, choices, min, hint }) => {
    const value = values[name] ?? '';
    const type = min === undefined ? 'text' : 'number';
    return field(label, choices
      ? select({ name, value }, [['', 'default'], ...choices])
      : h('input', { name, type, min, value, placeholder: 'default' }), hint);
  }));
}

/** The options that are set, to show while their fields are folded away. */
export function chosenOptions(values) {
  return OPTIONS.filter(({ name }) => values[name]).map(({ name, label, choices }) => {
    const value = choices === YES_NO ? Object.fromEntries(YES_NO)[values[name]] : values[name];
    return h('span.chosen', { key: name }, `${label}: ${value}`);
  });
}

/** Returns the options as the API takes them. */
export function readOptions(values) {
  return Object.fromEntries(OPTIONS.filter(({ name }) => values[name]).map(({ name, choices, min }) => {
    if (choices === YES_NO) return [name, values[name] === 'true'];
    return [name, min === undefined ? values[name] : Number(values[name])];
  }));
}
