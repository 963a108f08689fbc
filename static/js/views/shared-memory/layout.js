// Declarations, and their memory map.
import { fitsAddress, go, link, query } from '../../lib/address.js';
import { api } from '../../lib/api.js';
import { html } from '../../lib/dom.js';
import { number, say } from '../../lib/sentences.js';
import { SOURCES } from './examples.js';
import { chosenGpu, createPanel, exampleButtons, savedGpu } from './panel.js';

const COLUMNS = ['variable', 'offset', 'bytes', 'alignment'];

/** @param {number} index */
const colour = (index) => `var(--c${index % 8})`;
/** @param {number | null} value */
const figure = (value) => (value === null ? say('page.shared_memory.at_launch') : number(value));

/** @param {Api.SharedVariable[]} variables @param {boolean} isDynamic */
function drawMap(variables, isDynamic) {
  const segments = variables.map(
    ({ name, bytes, padding_before, dynamic }, index) =>
      dynamic === isDynamic && [
        !!padding_before && html('i', { class: 'gap', '--bytes': padding_before }),
        html('i', { '--bytes': bytes, '--colour': colour(index), title: name }, name),
      ],
  );
  return html('div', { class: 'map', 'aria-hidden': 'true' }, segments);
}

/** @param {Child} name @param {string[]} cells */
const row = (name, ...cells) =>
  html(
    'tr',
    {},
    html('th', { scope: 'row' }, name),
    cells.map((cell) => html('td', {}, cell)),
  );

/** @param {Api.SharedVariable} variable @param {number} index */
function rows(
  { name, type, dims, offset, bytes, padding_before, alignment, dynamic, kernel },
  index,
) {
  const text = `${dynamic ? 'extern ' : ''}${type} ${name}${dims.map((n) => `[${n ?? ''}]`).join('')}`;
  return [
    !!padding_before &&
      row(
        [
          html('i', { class: 'gap' }),
          html('span', { class: 'muted' }, say('page.shared_memory.padding')),
        ],
        figure(Number(offset) - padding_before),
        figure(padding_before),
        '',
      ),
    row(
      [
        html('i', { '--colour': colour(index) }),
        html('code', {}, text),
        kernel && html('small', {}, ` ${kernel}`),
      ],
      figure(offset),
      figure(bytes),
      figure(alignment),
    ),
  ];
}

/** @param {Api.Layout} layout */
function launchLink({ static_bytes, dynamic_bytes }) {
  const changes = {
    view: null,
    static_shared: static_bytes,
    ...(dynamic_bytes ? { dynamic_shared: dynamic_bytes } : {}),
  };
  const n = static_bytes + (dynamic_bytes ?? 0);
  return n > 0 && link(changes, { class: 'primary feed' }, say('page.shared_memory.use', { n }));
}

/** @param {Api.Layout} layout @returns {Child} */
function drawLayout(layout) {
  const { variables, message, warnings, cuda_lines, note } = layout;
  return [
    html('div', { class: 'headline' }, html('p', { role: 'status' }, message), launchLink(layout)),
    warnings.map((warning) => html('p', { class: 'warning' }, warning.message)),
    cuda_lines.length > 0 && html('pre', { tabindex: 0 }, cuda_lines.join('\n')),
    layout.static_bytes > 0 && drawMap(variables, false),
    !!layout.dynamic_bytes && drawMap(variables, true),
    variables.length > 0 && [
      html(
        'table',
        {},
        html(
          'tr',
          {},
          COLUMNS.map((name) =>
            html('th', { scope: 'col' }, say(`page.shared_memory.column.${name}`)),
          ),
        ),
        variables.map(rows),
      ),
      variables.some(({ dynamic }) => dynamic) &&
        html('small', {}, say('page.shared_memory.dynamic')),
      html('small', {}, note),
    ],
  ];
}

export function createLayout() {
  const source = html('textarea', {
    rows: 11,
    wrap: 'off',
    spellcheck: 'false',
    autocapitalize: 'off',
    'aria-label': say('page.shared_memory.source'),
    oninput: edit,
  });
  const tooLong = html(
    'small',
    { class: 'warning', hidden: true },
    say('page.shared_memory.too_long'),
  );
  const inputs = [
    html('p', { class: 'muted' }, say('page.shared_memory.layout.text')),
    source,
    tooLong,
    exampleButtons(SOURCES, (text) => go({ source: text })),
  ];
  const { element, refresh } = createPanel(
    say('page.shared_memory.layout'),
    inputs,
    { source },
    async () =>
      drawLayout(await api('shared-layout', {}, { source: source.value, ...chosenGpu() })),
  );
  /** A source that the address cannot hold, and that an empty one there stands for. */
  let long = '';

  function edit() {
    const fits = fitsAddress(source.value);
    long = fits ? '' : source.value;
    go({ source: fits ? source.value : '' }, source);
    // An empty field stands for more than one text, so there the address may not have changed.
    if (!fits || !source.value) update();
  }

  function update() {
    const text = (query().get('source') ?? SOURCES.tiles) || long;
    if (source.value !== text) source.value = text;
    if (!fitsAddress(text)) long = text;
    tooLong.hidden = !long || query().get('source') !== '';
    return refresh();
  }

  const content = async () => ({ source: source.value, ...(await savedGpu()) });
  return { kind: 'layout', element, update, content };
}
