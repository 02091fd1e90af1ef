import { hasToken } from '../api.js';
import { caller, may } from '../caller.js';
import { h } from '../dom.js';

export function bar() {
  return [
    h('a.brand', { href: '#/' }, h('img', { src: 'assets/icon.svg', alt: '' }), 'Alterflow'),
    caller && h('nav', { 'aria-label': 'Pages' },
      tab('#/', 'Activity'),
      tab('#/history', 'History'),
      tab('#/rollouts', 'Rollouts'),
      tab('#/targets', 'Targets'),
      may('operator') && tab('#/submit', 'New change')),
    caller && hasToken() && h('div.caller',
      h('span', caller.name, caller.name !== caller.role && h('span.muted', ` · ${caller.role}`)),
      h('button.small', { onclick: signOut }, 'Sign out')),
  ];
}

function tab(href, label) {
  const current = (location.hash.split('?')[0] || '#/') === href;
  return h('a', { href, 'aria-current': current && 'page' }, label);
}

/** Forgets the token and a half-written script. Reloading forgets all that the token has seen. */
function signOut() {
  sessionStorage.clear();
  location.reload();
}
