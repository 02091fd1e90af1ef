// One modal dialog. It lives outside the page, so no live update can reach it.

import { h, render } from '../dom.js';
import { problem } from './notes.js';

let open = null;

/**
 * Shows `content`, and on the button named `verb` awaits `act` with the form's values. A refusal
 * is shown in place. Without `act` it is only a message.
 */
export function ask({ title, content, verb, danger, act }) {
  closeDialog();
  const dialog = document.createElement('dialog');
  dialog.setAttribute('aria-labelledby', 'dialog-title');
  let busy = false;

  async function onsubmit(event) {
    event.preventDefault();
    if (busy) return;
    const values = Object.fromEntries(new FormData(event.target));
    busy = true;
    draw();
    try {
      await act(values);
      dialog.close();
    } catch (error) {
      busy = false;
      if (dialog.open) draw(error);
      else tell(title, error);
    }
  }

  function draw(error) {
    render(dialog, h('form', { onsubmit },
      h('h2', { id: 'dialog-title' }, title),
      content,
      error && problem(error),
      h('div.buttons',
        h('button', { type: 'button', onclick: () => dialog.close() }, act ? 'Go back' : 'Close'),
        act && h('button', { class: danger ? 'danger' : 'primary', 'aria-disabled': `${busy}` },
          verb))));
  }

  dialog.onclose = () => dialog.remove();
  draw();
  document.body.append(dialog);
  dialog.showModal();
  // The first button is the way out, so a stray Enter destroys nothing.
  dialog.querySelector('input, select, button').focus();
  open = dialog;
}

export function tell(title, error) {
  ask({ title, content: problem(error) });
}

export function closeDialog() {
  open?.close();
}
