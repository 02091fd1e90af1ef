import { h } from '../dom.js';

export function problem({ code, message, mysqlErrno }) {
  const label = mysqlErrno ? `${code} ${mysqlErrno}` : code;
  return h('p.note.bad', { role: 'alert' }, label && h('code', label), message);
}

export function warnings(list) {
  return list.map(({ code, message }) => h('p.note.warn', h('code', code), message));
}
