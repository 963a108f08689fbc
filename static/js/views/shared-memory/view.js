import { go, query } from '../../lib/address.js';
import { html } from '../../lib/dom.js';
import { say } from '../../lib/sentences.js';
import { createGpuPicker } from '../../parts/launch/gpu-picker.js';
import { gpuName } from '../../parts/launch/gpus.js';
import { createBanks } from './banks.js';
import { createLayout } from './layout.js';

/** @returns {View} */
export function createView() {
  const picker = createGpuPicker((gpu) => go({ gpu }));
  const panels = [createLayout(), createBanks()];
  picker.input.id = 'shared-gpu';
  picker.input.placeholder = say('page.shared_memory.any_gpu');
  const label = html('label', { for: picker.input.id }, say('page.shared_memory.gpu'));
  const element = html(
    'div',
    { class: 'shared-view stack' },
    html('div', { class: 'target' }, label, picker.element),
    panels.map((panel) => panel.element),
  );

  /** @type {typeof panels[number] | undefined} */
  let touched;
  for (const panel of panels) panel.element.addEventListener('focusin', () => (touched = panel));

  /** The address's `first` names the half that goes on top. */
  function arrange() {
    const first = panels.find(({ kind }) => kind === query().get('first')) ?? panels[0];
    if (element.children[1] !== first.element) element.children[0].after(first.element);
    return first;
  }

  function share() {
    const likely = touched ?? arrange();
    return [likely, ...panels.filter((panel) => panel !== likely)];
  }

  async function update() {
    arrange();
    await Promise.all([picker.load(), ...panels.map((panel) => panel.update())]);
    const gpu = query().get('gpu') ?? '';
    picker.choose(gpu, gpuName(gpu));
  }
  return { element, update, share };
}
