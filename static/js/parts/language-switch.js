// The header's link to the same state in the other language. Following it reloads the page.
import { opensElsewhere, replaceFields } from '../lib/address.js';
import { html } from '../lib/dom.js';
import { LANGUAGES, language, rememberLanguage } from '../lib/sentences.js';
import { pastes } from './paste-store.js';

const [other, name] = Object.entries(LANGUAGES).filter(([tag]) => tag !== language)[0];

function target() {
  const url = new URL(location.href);
  url.searchParams.set('lang', other);
  return url.href;
}

/** The pastes on show are in no address, so the history entry carries them over the reload. */
async function packPastes() {
  /** @type {Record<string, ArrayBuffer>} */
  const carried = {};
  for (const field of ['paste', 'against']) {
    const body = pastes.get(new URLSearchParams(location.search).get(field) ?? '');
    if (body) carried[field] = await body.arrayBuffer();
  }
  return carried;
}

function unpackPastes() {
  const carried = Object.entries(history.state ?? {});
  history.replaceState(null, '');
  for (const [field, bytes] of carried) replaceFields({ [field]: pastes.put(new Blob([bytes])) });
}

/** @param {MouseEvent} event */
async function onclick(event) {
  if (opensElsewhere(event)) return;
  event.preventDefault();
  rememberLanguage(other);
  history.replaceState(await packPastes(), '', target());
  location.reload();
}

function refresh() {
  languageSwitch.href = target();
}

unpackPastes();
const listeners = { onclick, onfocus: refresh, onpointerenter: refresh };
export const languageSwitch = html(
  'a',
  { class: 'language', lang: other, href: target(), ...listeners },
  name,
);
