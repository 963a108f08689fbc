// A box that searches a long list. Typing and the arrow keys choose nothing; Enter or a click does.
import { fill, html } from '../lib/dom.js';
import { say } from '../lib/sentences.js';

/** @typedef {{value: string, text: string}} Choice */
/** @typedef {{label: string, choices: Choice[]}} Group */

let boxes = 0;

/** Case, spaces and punctuation do not count, so "rtx4090" finds "RTX 4090". @param {string} text */
const squashed = (text) =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}.]/gu, '');

/** The choices that hold every word, in their text or their group's. @param {Group[]} groups @param {string} sought */
function matching(groups, sought) {
  const words = sought.split(/\s+/).map(squashed);
  const holds = (/** @type {string} */ text) => words.every((word) => text.includes(word));
  const found = groups
    .map(({ label, choices }) => ({
      label,
      choices: choices.filter(({ text }) => holds(`${squashed(text)} ${squashed(label)}`)),
    }))
    .filter(({ choices }) => choices.length);
  const asTyped = { label: say('page.search.none'), choices: [{ value: sought, text: sought }] };
  return found.length || !sought ? found : [asTyped];
}

/** The shortest choice that holds the text as it was typed. @param {Choice[]} choices @param {string} sought */
function closest(choices, sought) {
  const lengths = choices.map(({ text }) =>
    squashed(text).includes(squashed(sought)) ? text.length : Infinity,
  );
  return lengths.indexOf(Math.min(...lengths));
}

/** @param {() => Group[]} groups @param {(value: string) => unknown} onPick */
export function createCombobox(groups, onPick) {
  const id = `choices-${++boxes}`;
  const list = html('div', {
    id,
    role: 'listbox',
    tabindex: -1,
    hidden: true,
    'aria-label': say('page.search.list'),
  });
  const input = html('input', {
    role: 'combobox',
    'aria-autocomplete': 'list',
    'aria-controls': id,
    'aria-expanded': 'false',
    autocomplete: 'off',
    autocapitalize: 'off',
    spellcheck: 'false',
    placeholder: say('page.search'),
  });
  let chosen = { value: '', text: '' };
  /** @type {Choice[]} */
  let offered = [];
  let active = -1;

  /** @param {number} index */
  function activate(index) {
    const options = list.querySelectorAll('[role=option]');
    options[active]?.removeAttribute('aria-selected');
    const option = options[(active = index)];
    option?.setAttribute('aria-selected', 'true');
    option?.scrollIntoView({ block: 'nearest' });
    input.setAttribute('aria-activedescendant', option?.id ?? '');
  }

  function open(sought = '') {
    const found = matching(groups(), sought);
    let index = 0;
    const option = (/** @type {Choice} */ choice) =>
      html(
        'div',
        { role: 'option', id: `${id}-${index++}`, onclick: () => pick(choice) },
        choice.text,
      );
    const group = (/** @type {Group} */ { label, choices }) =>
      html(
        'div',
        { role: 'group', 'aria-label': label },
        html('small', { 'aria-hidden': 'true' }, label),
        choices.map(option),
      );
    offered = found.flatMap(({ choices }) => choices);
    fill(list, found.map(group));
    list.hidden = false;
    input.ariaExpanded = 'true';
    activate(
      sought ? closest(offered, sought) : offered.findIndex(({ value }) => value === chosen.value),
    );
  }

  function close() {
    list.hidden = true;
    input.ariaExpanded = 'false';
    input.value = chosen.text;
    fill(list);
    activate(-1);
    if (document.activeElement === input) input.select();
  }

  /** @param {Choice} choice */
  function pick(choice) {
    chosen = choice;
    close();
    onPick(choice.value);
  }

  input.oninput = () => open(input.value.trim());
  input.onblur = close;
  input.onclick = () => {
    if (!list.hidden) return;
    input.select();
    open();
  };
  input.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || (list.hidden && !step)) return;
    if (list.hidden) open();
    else if (step) activate(Math.min(Math.max(active + step, 0), offered.length - 1));
    else if (event.key === 'Enter' && offered[active]) pick(offered[active]);
    else if (event.key === 'Escape') close();
    else return;
    event.preventDefault();
  };
  // The box keeps the focus, since losing it closes the list.
  list.onmousedown = (event) => event.preventDefault();

  /** Shows the present choice, but never over what is being typed. @param {Choice} choice */
  function show(choice) {
    chosen = choice;
    if (list.hidden && input.value !== choice.text) close();
  }

  /** Searches again, after the groups have changed. */
  const refresh = () => list.hidden || open(input.value === chosen.text ? '' : input.value.trim());

  return { element: html('div', { class: 'combobox' }, input, list), input, show, refresh };
}
