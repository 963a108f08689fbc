// Fields of the address that hold a list, each written as a query: BM=128&T=half.
import { query } from '../../lib/address.js';
import { FIRST_KERNEL } from './examples.js';

/** @param {string} field */
export function pairsIn(field) {
  const isExample = field === 'accesses' && !query().has('source');
  return [...new URLSearchParams(query().get(field) ?? (isExample ? FIRST_KERNEL.accesses : ''))];
}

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
