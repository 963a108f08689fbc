// The header's link to the same state in the other language. Following it reloads the page.
import { opensElsewhere } from '../lib/address.js';
import { html } from '../lib/dom.js';
import { LANGUAGES, language, rememberLanguage } from '../lib/sentences.js';
import { pastes } from './paste-store.js';

const [other, name] = Object.entries(LANGUAGES).filter(([tag]) => tag !== language)[0];

function target() {
  const url = new URL(location.href);
  url.searchParams.set('lang', other);
  return url.href;
}

/** @param {MouseEvent} event */
async function onclick(event) {
  if (opensElsewhere(event)) return;
  event.preventDefault();
  rememberLanguage(other);
  await pastes.stored();
  history.replaceState(null, '', target());
  location.reload();
}

function refresh() {
  languageSwitch.href = target();
}

const listeners = { onclick, onfocus: refresh, onpointerenter: refresh };
export const languageSwitch = html(
  'a',
  { class: 'language', lang: other, href: target(), ...listeners },
  name,
);
