// Pasted text lives here and nowhere else. The address holds only keys, which mean nothing after
// a reload or in another tab.
import { go } from '../lib/address.js';

const visit = Math.random().toString(36).slice(2, 6);

/**
 * Keeps the `limit` values that were last put or asked for.
 * @template Value @param {number} limit
 */
function createLruCache(limit) {
  /** @type {Map<string, Value>} */
  const values = new Map();
  let count = 0;

  /** @param {Value} value */
  function put(value) {
    const key = `${visit}${++count}`;
    values.set(key, value);
    if (values.size > limit) values.delete([...values.keys()][0]);
    return key;
  }

  /** @param {string} key */
  function get(key) {
    const value = values.get(key);
    if (value && values.delete(key)) values.set(key, value);
    return value;
  }
  return { put, get };
}

/** @type {ReturnType<typeof createLruCache<Blob>>} */
export const pastes = createLruCache(8);
/** @type {ReturnType<typeof createLruCache<Api.Kernel>>} */
export const openedKernels = createLruCache(100);

/** @param {Blob} body */
export function openPaste(body) {
  go({ view: 'paste', paste: pastes.put(body), against: null, 'paste.gpu': null });
}
