import { go, query } from '../../lib/address.js';
import { html } from '../../lib/dom.js';
import { say } from '../../lib/sentences.js';
import { createGpuPicker } from '../../parts/launch/gpu-picker.js';
import { gpuName } from '../../parts/launch/gpus.js';
import { createBanks, PATTERN_FIELDS } from './banks.js';
import { createConflicts } from './conflicts.js';
import { createLayout } from './layout.js';
import { createSource } from './source.js';

/** @returns {View} */
export function createView() {
  const picker = createGpuPicker((gpu) => go({ gpu }));
  const source = createSource(update);
  const layout = createLayout(source);
  const conflicts = createConflicts(source.control);
  const pattern = createBanks();
  picker.input.id = 'shared-gpu';
  picker.input.placeholder = say('page.shared_memory.any_gpu');
  const label = html('label', { for: picker.input.id }, say('page.shared_memory.gpu'));
  const target = html('div', { class: 'target' }, label, picker.element);
  const element = html('div', { class: 'shared-view stack' }, target);

  /** @type {ShareChoice | undefined} */
  let touched;
  for (const panel of [layout, conflicts, pattern])
    panel.element.addEventListener('focusin', () => (touched = panel));

  /** A bare index takes the place of the source's accesses. `first` names the half on top. */
  function halves() {
    const banks = PATTERN_FIELDS.some((name) => query().has(name)) ? pattern : conflicts;
    return query().get('first') === banks.kind ? [banks, layout] : [layout, banks];
  }

  const share = () => halves().sort((a, b) => Number(b === touched) - Number(a === touched));

  async function update() {
    const panels = halves();
    for (const child of [...element.children].slice(1))
      if (!panels.some((panel) => panel.element === child)) child.remove();
    panels.forEach((panel, index) => {
      if (element.children[index + 1] !== panel.element)
        element.children[index].after(panel.element);
    });
    source.update();
    await Promise.all([picker.load(), ...panels.map((panel) => panel.update())]);
    const gpu = query().get('gpu') ?? '';
    picker.choose(gpu, gpuName(gpu));
  }
  return { element, update, share };
}
