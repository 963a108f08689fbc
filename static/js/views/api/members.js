// A list of parameters or members. Nested ones are drawn when opened, as a schema may hold itself.
import { html } from '../../lib/dom.js';
import { say } from '../../lib/sentences.js';
import { membersOf, typesOf } from './document.js';

/** The document's English, with its `code` set as code. @param {string | undefined} text */
export function prose(text) {
  const parts = text?.split('`').map((part, index) => (index % 2 ? html('code', {}, part) : part));
  return parts && html('span', { lang: 'en' }, parts);
}

/** @param {Attributes} attributes @param {Child} summary @param {() => Child} content */
export function lazyFold(attributes, summary, content) {
  const fold = html('details', attributes, html('summary', {}, summary));
  fold.addEventListener('toggle', () => fold.append(html('div', {}, content())), { once: true });
  return fold;
}

/** @param {Member} member @param {Resolve} resolve @param {boolean} isInput */
function entry({ name, schema, required }, resolve, isInput) {
  const inner = membersOf(schema, resolve);
  const remarks = [
    isInput && required && say('page.api.required'),
    'default' in schema && say('page.api.default', { value: JSON.stringify(schema.default) }),
  ];
  return html(
    'div',
    {},
    html('dt', {}, html('code', {}, name), html('small', {}, remarks.filter(Boolean).join(' · '))),
    html('dd', { class: 'type' }, html('code', {}, typesOf(schema, resolve).join(' | '))),
    html('dd', {}, prose(schema.description)),
    inner.length > 0 &&
      html(
        'dd',
        { class: 'inner' },
        lazyFold({}, say('page.api.members', { n: inner.length }), () =>
          memberList(inner, resolve, isInput),
        ),
      ),
  );
}

/** @param {Member[]} members @param {Resolve} resolve @param {boolean} isInput @returns {Child} */
export function memberList(members, resolve, isInput) {
  const entries = members.map((member) => entry(member, resolve, isInput));
  return entries.length > 0 && html('dl', {}, entries);
}
