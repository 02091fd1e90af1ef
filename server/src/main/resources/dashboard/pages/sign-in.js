import { get, setToken } from '../api.js';
import { h } from '../dom.js';
import { field } from '../parts/blocks.js';
import { problem } from '../parts/notes.js';

export function signInPage({ redraw, reason, enter }) {
  let message = reason;

  async function onsubmit(event) {
    event.preventDefault();
    setToken(event.target.elements.token.value.trim());
    try {
      enter(await get('me'));
    } catch (error) {
      setToken(null);
      message = error.isOutage ? error.message : 'The node does not accept this token.';
      redraw();
    }
  }

  const view = () => h('form.panel.padded.stack.sign-in', { onsubmit },
    h('h1', 'Sign in'),
    field('Token', h('input', {
      name: 'token',
      type: 'password',
      autocomplete: 'off',
      required: true,
      // A header can carry nothing else, and the browser's refusal would pass for an outage.
      pattern: '[ -~]+',
      title: 'A token has only ASCII letters, digits and signs',
      'data-first': true,
    }), 'One of the tokens in the node’s configuration. It is kept in this tab only.'),
    message && problem({ message }),
    h('button.primary', 'Sign in'));

  return { title: 'Sign in', view };
}
