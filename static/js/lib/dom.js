// Elements are built only here, so that text can never become markup.
import { press } from './press.js';

/** @type {WeakMap<EventTarget, Attributes>} */
const givenAttributes = new WeakMap();

/** @param {Child} child @param {(Node | string)[]} found */
function flatten(child, found = []) {
  if (Array.isArray(child)) for (const item of child) flatten(item, found);
  else if (child) found.push(child);
  return found;
}

/**
 * Replaces an element's children, leaving out empty ones.
 * @param {Element} element @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...flatten(children));
}

/** @this {Element} @param {Event} event */
function dispatch(event) {
  const listener = givenAttributes.get(this)?.[`on${event.type}`];
  if (typeof listener !== 'function') return;
  if (event.type === 'click' || event.type === 'submit') press(this, event, listener);
  else listener(event);
}

/**
 * Functions become listeners (`onclick`), and `--names` CSS properties.
 * @param {HTMLElement | SVGElement} element @param {Attributes} attributes
 */
function setAttributes(element, attributes) {
  const before = givenAttributes.get(element);
  givenAttributes.set(element, attributes);
  for (const name in before ? { ...before, ...attributes } : attributes) {
    const value = attributes[name] ?? false;
    if (value === (before?.[name] ?? false)) continue;
    if (typeof value === 'function') element.addEventListener(name.slice(2), dispatch);
    else if (name.startsWith('--'))
      element.style.setProperty(name, value === false ? '' : String(value));
    else if (value === false) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? '' : String(value));
  }
}

/** @param {ChildNode} old @param {Node | string} next */
function patchNode(old, next) {
  const attributes = typeof next !== 'string' && givenAttributes.get(next);
  const text = typeof next === 'string' ? next : next.nodeValue;
  if (old instanceof Text && text !== null) {
    if (old.data !== text) old.data = text;
  } else if (attributes && old.nodeName === next.nodeName) {
    const element = /** @type {HTMLElement} */ (old);
    setAttributes(element, attributes);
    patch(element, [...next.childNodes]);
  } else old.replaceWith(next);
}

/**
 * Like `fill`, but keeps the elements that are there and changes only what differs, which spares
 * the browser most of a repaint. So `children` may be thrown away: keep no reference to them.
 * @param {Element} element @param {Child[]} children
 */
export function patch(element, ...children) {
  let old = element.firstChild;
  for (const next of flatten(children)) {
    const following = old?.nextSibling ?? null;
    if (old) patchNode(old, next);
    else element.append(next);
    old = following;
  }
  while (old?.nextSibling) old.nextSibling.remove();
  old?.remove();
}

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} element @param {Attributes} attributes @param {Child[]} children
 */
function build(element, attributes, children) {
  setAttributes(element, attributes);
  if (children.length) element.append(...flatten(children));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return build(document.createElement(tag), attributes, children);
}

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children */
export function svg(tag, attributes = {}, ...children) {
  return build(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}
