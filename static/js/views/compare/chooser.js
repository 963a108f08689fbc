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
  const { element, input, load, choose } = createGpuPicker((gpu) => {
    set([...chosenGpus(), gpu]);
    show();
  });
  const chips = html('div', { class: 'chips' });
  const set = (/** @type {string[]} */ gpus) =>
    edit({ gpus: gpusAsText([...new Set(gpus)]) || null });
  input.ariaLabel = say('page.compare.add');
  input.placeholder = say('page.compare.choose');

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
    choose('');
    patch(
      chips,
      gpus.map(chip),
      gpus.length > 0 && button(say('page.compare.reset'), () => set([]), 'plain'),
    );
  }
  return { element: html('div', { class: 'chooser' }, element, chips), load, show };
}
