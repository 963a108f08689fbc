// What this browser may do here, and the controls that follow from it.
import { api, oncePerKey } from '../lib/api.js';
import { fill, html } from '../lib/dom.js';
import { loadParts } from '../lib/load.js';
import { say } from '../lib/sentences.js';
import { currentToken, setToken, wasOutdated, watchToken } from '../lib/token.js';
import { button } from './widgets.js';

/** @type {(token: string) => Promise<Api.Access>} */
const accessWith = oncePerKey(() => api('access'));
let readOnly = false;

export async function knownAccess() {
  const access = await accessWith(currentToken());
  readOnly = access.read_only;
  return access;
}

/** Known once the host is. */
export const isReadOnly = () => readOnly;

/** Asks for the token, and says whether one was accepted. */
export const signIn = async () =>
  (await loadParts(['access'], () => import('./token-dialog.js'))).askForToken();

/** Turns `control` off on a read-only daemon; gives the note that says why. @param {HTMLButtonElement} control */
export function offWhenReadOnly(control) {
  const note = html('small', { hidden: true }, say('page.read_only'));
  knownAccess().then(
    ({ read_only }) => (note.hidden = !(control.disabled = read_only)),
    () => {}, // The daemon's refusal says the same.
  );
  return note;
}

/** Sign in or Sign out; neither for an owner who needs no token. */
export function createAccountControl() {
  const status = html('span', { class: 'warning', role: 'status' });
  const toggle = button('', () => (currentToken() ? setToken('') : signIn()), 'plain');

  async function draw() {
    const access = await knownAccess().catch(() => undefined);
    toggle.hidden = !currentToken() && access?.owner !== false;
    fill(toggle, say(currentToken() ? 'page.sign_out' : 'page.sign_in'));
    fill(status, wasOutdated() && say('page.token.outdated'));
  }

  toggle.hidden = true;
  watchToken(draw);
  draw();
  return [toggle, status];
}
