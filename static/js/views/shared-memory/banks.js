// A bare index, and its lanes against the banks.
import { go, query } from '../../lib/address.js';
import { api } from '../../lib/api.js';
import { html } from '../../lib/dom.js';
import { say } from '../../lib/sentences.js';
import { button } from '../../parts/widgets.js';
import { drawBankGrid } from './bank-grid.js';
import { PATTERNS } from './examples.js';
import { chosenGpu, createPanel, exampleButtons, PLAIN, savedGpu } from './panel.js';
import { createTiming } from './timing.js';

/** @type {Record<string, string>} */
const FIRST = { ...PATTERNS.column, row_length: '' };
export const PATTERN_FIELDS = Object.keys(FIRST);

/** @param {NonNullable<Api.BankConflicts['padding']>} padding */
function drawPadding({ message, index, row_length, elements }) {
  const apply = () =>
    go({
      index,
      row_length: query().get('row_length') ? Number(row_length) + Number(elements) : null,
    });
  return html(
    'div',
    { class: 'remedy' },
    html('p', {}, message, index && html('code', {}, index)),
    index && button(say('page.shared_memory.apply'), apply, 'primary'),
  );
}

/** @param {Api.BankConflicts} reply @returns {Child} */
function drawConflicts(reply) {
  return [
    html(
      'div',
      { class: 'headline' },
      html('p', { role: 'status', class: reply.ways > 1 ? 'error' : 'good' }, reply.message),
    ),
    reply.padding && drawPadding(reply.padding),
    drawBankGrid(reply),
    reply.notes.map(({ message }) => html('p', { class: 'muted' }, message)),
  ];
}

/** @param {Record<string, {value: string}>} fields */
function textsOf(fields) {
  const given = Object.entries(fields).filter(([, { value }]) => value.trim());
  return Object.fromEntries(given.map(([name, { value }]) => [name, value]));
}

export function createBanks() {
  const sizes = [1, 2, 4, 8, 16].map((n) =>
    html('option', { value: n }, say('page.shared_memory.bytes', { n })),
  );
  // The address says `block`, because its `threads` belongs to the launch.
  const controls = {
    index: html('input', PLAIN),
    element_bytes: html('select', {}, sizes),
    block: html('input', { ...PLAIN, placeholder: '32' }),
    row_length: html('input', { ...PLAIN, placeholder: say('page.shared_memory.automatic') }),
  };
  const labels = Object.entries(controls).map(([name, control]) => {
    control.addEventListener('input', () => go({ [name]: control.value }, control));
    return html('label', {}, say(`page.shared_memory.field.${name}`), control);
  });
  const timing = createTiming();
  const inputs = [
    html('p', { class: 'muted' }, say('page.shared_memory.banks.text')),
    html('div', { class: 'pattern' }, labels),
    exampleButtons(PATTERNS, (pattern) => go({ ...pattern, row_length: null })),
  ];
  const leave = () => go(Object.fromEntries(PATTERN_FIELDS.map((name) => [name, null])));
  const { block, ...named } = controls;
  const fields = { ...named, threads: block };
  const { element, refresh } = createPanel(say('page.shared_memory.banks'), inputs, fields, ask, [
    timing.element,
    button(say('page.shared_memory.to_source'), leave, 'other'),
  ]);

  async function ask() {
    return drawConflicts(await api('bank-conflicts', { ...textsOf(fields), ...chosenGpu() }));
  }

  function update() {
    for (const [name, control] of Object.entries(controls)) {
      const text = query().get(name) ?? FIRST[name];
      if (control.value !== text) control.value = text;
    }
    const { index, element_bytes, threads } = fields;
    return Promise.all([refresh(), timing.show(textsOf({ index, element_bytes, threads }))]);
  }

  async function content() {
    const { pattern } = await api('bank-conflicts', { ...textsOf(fields), ...chosenGpu() });
    return { ...pattern, ...(await savedGpu()) };
  }
  return { kind: 'pattern', element, update, content };
}
