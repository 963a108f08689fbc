// The one source that the map and the conflicts read.
import { fitsAddress, go, query } from '../../lib/address.js';
import { html } from '../../lib/dom.js';
import { say } from '../../lib/sentences.js';
import { keep, recall } from '../../lib/tab-storage.js';
import { FIRST_KERNEL } from './examples.js';
import { pairsIn, pairsText } from './pairs.js';

/** What was said about names that a new text lacks would only get it refused. @param {string} text */
function stillMeant(text) {
  const words = new Set(text.match(/\w+/g));
  const fields = ['values', 'locals', 'accesses'].map((field) => {
    const pairs = pairsIn(field).filter(([name]) => words.has(/\w+/.exec(name)?.[0] ?? ''));
    return [field, pairsText(pairs)];
  });
  return Object.fromEntries(fields);
}

/** @param {() => void} onChange called for an edit that may leave the address as it is */
export function createSource(onChange) {
  const control = html('textarea', {
    rows: 13,
    wrap: 'off',
    spellcheck: 'false',
    autocapitalize: 'off',
    'aria-label': say('page.shared_memory.source'),
    oninput: edit,
  });
  const remark = html('small', { class: 'muted' });
  /** A source that the address cannot hold, and that an empty one there stands for. */
  let long = String(recall('shared-source') ?? '');
  let isKept = true;

  /** @param {string} text */
  function setLong(text) {
    if (text === long) return;
    long = text;
    isKept = keep('shared-source', text);
    // A reload must not bring back an older text.
    if (!isKept) keep('shared-source', '');
  }

  function edit() {
    const text = control.value;
    const fits = fitsAddress(text);
    setLong(fits ? '' : text);
    go({ ...stillMeant(text), source: fits ? text : '' }, control);
    if (!fits || !text) onChange();
  }

  function update() {
    const text = (query().get('source') ?? FIRST_KERNEL.source) || long;
    if (control.value !== text) control.value = text;
    if (!fitsAddress(text)) setLong(text);
    remark.hidden = !long || query().get('source') !== '';
    remark.textContent = say(`page.shared_memory.${isKept ? 'in_tab' : 'too_long'}`);
  }
  return { control, remark, update };
}
