// Quantities, times and names as text. Times are in the browser's zone.

import { now } from './clock.js';

const WHOLE = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });
const SHORT = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

export const count = (value) => WHOLE.format(value);
export const shortCount = (value) => SHORT.format(value);
export const plural = (value, noun) => `${count(value)} ${noun}${value === 1 ? '' : 's'}`;
export const words = (name) => name.replaceAll('_', ' ');

/** Rounds down, so that an unfinished copy never reads 100%. */
export const percent = (value) => `${(Math.floor(value * 10) / 10).toFixed(1)}%`;

export function bytes(value) {
  const power = Math.min(5, Math.floor(Math.log2(Math.max(1, value)) / 10));
  const unit = ['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB'][power];
  return `${(value / 1024 ** power).toFixed(power ? 1 : 0)} ${unit}`;
}

export function duration(milliseconds) {
  if (milliseconds < 1000) return `${Math.max(0, Math.floor(milliseconds))} ms`;
  const seconds = Math.floor(milliseconds / 1000);
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (minutes < 1) return `${seconds} s`;
  if (hours < 1) return `${minutes} min ${seconds % 60} s`;
  if (hours < 24) return `${hours} h ${minutes % 60} min`;
  return `${Math.floor(hours / 24)} d ${hours % 24} h`;
}

export const since = (instant) => duration(Math.max(1000, now() - new Date(instant)));

export function dateTime(instant) {
  const date = new Date(instant);
  const local = new Date(date - date.getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 19).replace('T', ' ');
}

export function clip(text, length) {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

/** Lists the first names, as in 'a, b and 3 more'. */
export function someOf(names, most) {
  const rest = names.length - most;
  return names.slice(0, most).join(', ') + (rest > 0 ? ` and ${count(rest)} more` : '');
}

/** A job that came through the gateway was submitted by "gateway:" and the MySQL account. */
export function submitter({ submittedBy }, length = Infinity) {
  const account = submittedBy.replace(/^gateway:/, '');
  return clip(account, length) + (account === submittedBy ? '' : ' through the gateway');
}

export function objectName({ database, name }) {
  return name == null ? database : `${database}.${name}`;
}

/** What a job works on, in a few words. */
export function subject({ objects, type }) {
  if (objects.length === 0) return words(type);
  return objectName(objects[0]) + (objects.length > 1 ? ` +${objects.length - 1}` : '');
}
