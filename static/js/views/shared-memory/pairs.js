// Fields of the address that hold a list, each written as a query: BM=128&T=half.
import { query } from '../../lib/address.js';
import { FIRST_KERNEL } from './examples.js';

/** Until the address has a source, the first example fills what it lacks. @param {string} field */
export function textIn(field) {
  /** @type {Record<string, string>} */
  const example = query().has('source') ? {} : FIRST_KERNEL;
  return query().get(field) ?? example[field] ?? '';
}

/** @param {string} field */
export const pairsIn = (field) => [...new URLSearchParams(textIn(field))];

/** @param {string[][]} pairs */
export const pairsText = (pairs) => String(new URLSearchParams(pairs)) || null;

/** The values that have been filled in, as a request takes them. @param {string[][]} pairs */
export function valuesOf(pairs) {
  const given = pairs.map(([name, text]) => [name, text.trim()]).filter(([, text]) => text);
  /** @type {Record<string, string | number>} */
  const values = Object.fromEntries(
    given.map(([name, text]) => [name, /^(0|-?[1-9]\d{0,14})$/.test(text) ? Number(text) : text]),
  );
  return given.length ? { values } : {};
}
