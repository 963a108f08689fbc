// The profile and the probes. While a run of every probe is on show, the links stay within it.
import { link, query } from '../../lib/address.js';
import { html, patch } from '../../lib/dom.js';
import { say } from '../../lib/sentences.js';
import { RECORDED, savedRuns } from './selection.js';

/** @param {Changes} target @param {boolean} chosen @param {string} text */
const entry = (target, chosen, text) =>
  html('li', {}, link(target, { 'aria-current': String(chosen) }, text));

export function createMenu() {
  const pages = html('ul', { class: 'rows' });
  const sources = html('div', { class: 'sources' });

  /** @param {Api.Probe[]} probes @param {string} chosen @param {boolean} hasGpu @param {Api.Run} [shown] */
  function show(probes, chosen, hasGpu, shown) {
    const whole = shown?.probe === 'all' ? shown.id : shown?.part_of;
    const run = query().get('run') ? ((shown ? whole : savedRuns()) ?? null) : null;
    patch(
      pages,
      probes.map(({ name, title }) =>
        entry({ probe: name === 'all' ? null : name, run }, name === chosen, title),
      ),
    );
    // On a narrow screen the list is one row that scrolls.
    const current = pages.querySelector('[aria-current=true]')?.parentElement;
    if (current) pages.scrollLeft = current.offsetLeft - pages.clientWidth / 3;
    patch(
      sources,
      hasGpu && !!query().get('run') && link({ run: null }, {}, say('page.probes.latest')),
      shown?.source !== 'recorded' && link({ run: RECORDED }, {}, say('page.probes.recorded')),
    );
  }

  const title = html('h2', { class: 'unseen' }, say('page.view.probes'));
  return { element: html('section', { class: 'card menu' }, title, pages, sources), show };
}
