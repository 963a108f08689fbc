// Asks for the owner's token, and keeps it once the daemon has accepted it.
import { apiUrl, Problem, send } from '../lib/api.js';
import { fill, html } from '../lib/dom.js';
import { say } from '../lib/sentences.js';
import { currentToken, setToken, wasOutdated, watchToken } from '../lib/token.js';
import { button, messageOf } from './widgets.js';

const FITS_A_HEADER = /^[ -~]+$/;

/** Why `token` will not do, if it will not. @param {string} token */
async function objectionTo(token) {
  const wrong = say('page.access.wrong');
  if (!FITS_A_HEADER.test(token)) return wrong;
  try {
    /** @type {Api.Access} */
    const { owner } = await send(apiUrl('access'), token);
    return owner ? undefined : wrong;
  } catch (error) {
    return error instanceof Problem && error.status === 401 ? wrong : messageOf(error);
  }
}

/** @param {HTMLDialogElement} dialog */
function createForm(dialog) {
  const input = html('input', { type: 'password', autocomplete: 'off', required: true });
  const outdated = wasOutdated() && say('page.token.outdated');
  const failure = html('p', { class: 'error', role: 'alert' }, outdated);

  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    const token = input.value.trim();
    const objection = await objectionTo(token);
    if (!dialog.open) return;
    if (objection) {
      fill(failure, objection);
      input.focus();
      return input.select();
    }
    setToken(token);
  }

  return html(
    'form',
    { class: 'stack', onsubmit },
    html('h2', { id: 'access-heading' }, say('page.access.heading')),
    html('p', {}, say('page.access.why')),
    html('p', { class: 'muted' }, say('page.access.where')),
    html('label', {}, say('page.access.token'), input),
    failure,
    html('small', {}, say('page.access.kept')),
    html(
      'div',
      { class: 'actions' },
      button(say('page.access.cancel'), () => dialog.close()),
      html('button', { class: 'primary' }, say('page.sign_in')),
    ),
  );
}

/** @type {Promise<boolean> | undefined} */
let asking;

// Signing in, here or in another tab, answers the dialog.
watchToken(() => {
  const dialog = document.querySelector('dialog.access');
  if (currentToken() && dialog instanceof HTMLDialogElement) dialog.close('accepted');
});

/** Says whether a token was accepted. Callers that overlap share one dialog. */
export function askForToken() {
  return (asking ??= new Promise((resolve) => {
    const dialog = html('dialog', { class: 'card access', 'aria-labelledby': 'access-heading' });
    dialog.onclose = () => {
      asking = undefined;
      dialog.remove();
      resolve(dialog.returnValue === 'accepted');
    };
    addEventListener('popstate', () => dialog.close(), { once: true });
    dialog.append(createForm(dialog));
    document.body.append(dialog);
    dialog.showModal();
  }));
}
