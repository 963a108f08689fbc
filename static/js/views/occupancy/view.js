import { fill, html } from '../../lib/dom.js';
import { say } from '../../lib/sentences.js';
import { createLaunchEditor } from '../../parts/launch/editor.js';
import { createPasteBox } from '../../parts/paste-box.js';
import { openPaste } from '../../parts/paste-store.js';
import { createBlockSizes } from './block-sizes.js';
import { createCuda } from './cuda.js';
import { createLimits } from './limits.js';
import { createPin, fetchPinned } from './pin.js';
import { questionLinks } from './question-links.js';
import { createSm } from './sm.js';
import { createSweeps } from './sweeps.js';
import { createVerdict } from './verdict.js';
import { createVerify } from './verify.js';
import { createWaves } from './waves.js';

/**
 * Tells the style sheet how tall `card` was when a slider of `view` was taken.
 * @param {HTMLElement} view @param {HTMLElement} card
 */
function holdWhileDragging(view, card) {
  view.onpointerdown = ({ target }) => {
    if (!(target instanceof HTMLInputElement && target.type === 'range')) return;
    card.style.setProperty('--held', `${card.getBoundingClientRect().height}px`);
    view.classList.add('dragging');
  };
  view.onpointerup = view.onpointercancel = () => view.classList.remove('dragging');
}

/** @returns {View} */
export function createView() {
  const { view, answer, form, texts, edit, canonical } = createLaunchEditor(
    'occupancy',
    fetchPinned,
    paint,
  );
  const verify = createVerify(edit);
  const pin = createPin(edit, texts);
  const verdict = createVerdict(edit, html('div', { class: 'tools' }, verify.element, pin.control));
  const panels = [
    createSm(),
    createLimits(),
    ...createSweeps(edit),
    createWaves(edit, form.focus),
    createBlockSizes(edit),
    createCuda(),
  ];
  fill(
    answer,
    [verdict, pin, ...panels].map((panel) => panel.element),
  );
  form.element.prepend(createPasteBox(say('page.box'), openPaste));
  form.element.after(questionLinks());
  holdWhileDragging(view.element, verdict.element);

  /** @param {Api.Analysis} analysis @param {Api.Analysis | Error | null} pinned @param {Api.Host} host */
  function paint(analysis, pinned, host) {
    for (const panel of [verdict, ...panels]) panel.show(analysis);
    pin.show(analysis, pinned);
    verify.show(analysis, host);
  }

  function update() {
    verify.forget();
    return view.update();
  }

  return { ...view, update, share: () => pin.shareChoices(canonical) };
}
