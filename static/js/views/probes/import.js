// Imports what `warpfit-gpu run` printed on another host.
import { go } from '../../lib/address.js';
import { api } from '../../lib/api.js';
import { fill, html } from '../../lib/dom.js';
import { acceptDrops } from '../../lib/drop.js';
import { say } from '../../lib/sentences.js';
import { offWhenReadOnly } from '../../parts/access.js';
import { button, messageOf } from '../../parts/widgets.js';

const MAX_BYTES = 2 ** 20;
const COMMAND = 'warpfit-gpu run all > run.json';

/** @param {HTMLElement} zone where a file may be dropped */
export function createImport(zone) {
  const input = html('input', { type: 'file', hidden: true });
  const choose = button(say('page.upload.choose'), () => input.click());
  const failure = html('p', { class: 'error', role: 'alert' });

  /** @param {string} text */
  function refuse(text) {
    fill(failure, text);
    failure.scrollIntoView({ block: 'nearest' });
  }

  /** @param {File | undefined} file */
  async function take(file) {
    if (!file) return;
    const { name, size } = file;
    fill(failure);
    if (size > MAX_BYTES) return refuse(say('page.upload.too_large', { name, limit: MAX_BYTES }));
    try {
      /** @type {Run} */
      const { probe, id } = await api('runs/import', {}, file);
      if (zone.isConnected) go({ probe: probe === 'all' ? null : probe, run: id });
    } catch (error) {
      refuse(say('page.upload.refused', { name, reason: messageOf(error) }));
    }
  }

  input.onchange = () => take(input.files?.[0]).finally(() => (input.value = ''));
  acceptDrops(zone, take);
  return html(
    'section',
    { class: 'card upload' },
    html('h2', {}, say('page.upload')),
    html('small', {}, say('page.upload.text')),
    html('code', {}, COMMAND),
    choose,
    offWhenReadOnly(choose),
    input,
    failure,
  );
}
