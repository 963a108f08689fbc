// The GPUs to compare. The address holds them in `gpus`; none means every architecture.
import { query } from '../../lib/address.js';
import { html, patch } from '../../lib/dom.js';
import { say } from '../../lib/sentences.js';
import { createGpuPicker } from '../../parts/launch/gpu-picker.js';
import { gpuName, gpusAsText, gpusInText } from '../../parts/launch/gpus.js';
import { button } from '../../parts/widgets.js';

export const chosenGpus = () => [...new Set(gpusInText(query().get('gpus') ?? ''))];

/** @param {Edit} edit */
export function createChooser(edit) {
  const { select, load, choose } = createGpuPicker();
  const chips = html('div', { class: 'chips' });
  const set = (/** @type {string[]} */ gpus) =>
    edit({ gpus: gpusAsText([...new Set(gpus)]) || null });
  select.ariaLabel = say('page.compare.add');
  select.onchange = () => {
    set([...chosenGpus(), select.value]);
    show();
  };

  /** @param {string} gpu */
  function chip(gpu) {
    const name = gpuName(gpu);
    const onclick = () => set(chosenGpus().filter((other) => other !== gpu));
    return html(
      'button',
      { 'aria-label': say('page.compare.remove', { name }), onclick },
      `${name} ×`,
    );
  }

  function show() {
    const gpus = chosenGpus();
    choose('', say('page.compare.choose'));
    patch(
      chips,
      gpus.map(chip),
      gpus.length > 0 && button(say('page.compare.reset'), () => set([]), 'plain'),
    );
  }
  return { element: html('div', { class: 'chooser' }, select, chips), load, show };
}
