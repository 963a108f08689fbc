// The lines of CUDA that give the present launch, and those that give each piece of advice.
import { copy } from '../../lib/clipboard.js';
import { html, patch } from '../../lib/dom.js';
import { say } from '../../lib/sentences.js';

/** @param {{currentTarget: HTMLElement}} event on the button after a line */
async function copyLine({ currentTarget: control }) {
  const copied = await copy(/** @type {HTMLElement} */ (control.previousElementSibling));
  patch(control, say(copied ? 'page.cuda.copied' : 'page.cuda.copy_by_hand'));
}

/** @param {string} text */
function codeLine(text) {
  const label = say('page.cuda.copy');
  const onblur = (/** @type {{currentTarget: Element}} */ event) =>
    patch(event.currentTarget, label);
  const control = html('button', { class: 'plain', onclick: copyLine, onblur }, label);
  return html('div', { class: 'code' }, html('code', {}, text), control);
}

/** @param {string} message @param {string[]} lines */
const entry = (message, lines) => html('li', {}, html('small', {}, message), lines.map(codeLine));

/** @returns {Panel} */
export function createCuda() {
  const present = html('ul');
  const advised = html('ul');
  const fold = html('details', {}, html('summary', {}, say('page.cuda.advice')), advised);

  /** @param {Api.Analysis} analysis */
  function show({ cuda, advice }) {
    const lines = cuda?.lines.map(({ message, text }) => entry(message, [text])) ?? [];
    patch(
      present,
      lines.length ? lines : entry(say(cuda ? 'page.cuda.nothing' : 'page.cuda.none'), []),
    );
    const withLines = advice.filter(({ cuda_lines }) => cuda_lines.length);
    patch(
      advised,
      withLines.map(({ message, cuda_lines }) => entry(message, cuda_lines)),
    );
    fold.hidden = !withLines.length;
  }
  const title = html('h2', {}, say('page.cuda'));
  return { element: html('section', { class: 'card cuda' }, title, present, fold), show };
}
