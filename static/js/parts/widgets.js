// Small pieces that several views use.
import { Problem } from '../lib/api.js';
import { html } from '../lib/dom.js';
import { say } from '../lib/sentences.js';

/** @param {string} text @param {() => unknown} onclick */
export function button(text, onclick, kind = '') {
  return html('button', { type: 'button', class: kind, onclick }, text);
}

/**
 * A card that stands in for content that is not there.
 * @param {string} title @param {string} text @param {Child[]} actions
 */
export function notice(title, text, ...actions) {
  return html(
    'section',
    { class: 'card notice' },
    html('h2', {}, title),
    html('p', {}, text),
    actions,
  );
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * A refusal's message, with the label of the box at fault in place of the API's name for it.
 * @param {{field?: string, message: string}} problem
 * @param {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} [control]
 */
export function messageAt({ field, message }, control) {
  const label = control?.labels?.[0]?.firstChild?.textContent ?? control?.ariaLabel;
  if (!field || !label) return message;
  // The daemon names the field before any other word in Latin letters.
  const [, lead, name, rest] = /^(\W*)(\w*)(.*)/s.exec(message) ?? [];
  return name === field ? lead + say('page.quoted', { label }) + rest : message;
}

/** @param {unknown} error @param {() => unknown} retry @param {string} [refused] a refusal's title */
export function errorNotice(error, retry, refused = 'page.refused') {
  const status = error instanceof Problem ? error.status : 0;
  const title = status === 404 ? 'page.missing' : status ? refused : 'page.unreachable';
  const text = error instanceof Problem ? error.message : say('page.unreachable.text');
  const action = (!status || status >= 500) && button(say('page.retry'), retry);
  const element = notice(say(title), text, action);
  element.classList.add('trouble');
  element.setAttribute('role', 'alert');
  return element;
}

/**
 * A bar filled to `share`, from 0 to 1; the text beside it must say the same.
 * @param {number} share
 */
export const meter = (share) => html('span', { class: 'meter', '--share': share });
