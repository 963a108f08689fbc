// Before and after. The address holds the pinned launch as a query of its own, in `pin`.
import { query } from '../../lib/address.js';
import { api, oncePerKey, Problem } from '../../lib/api.js';
import { html, patch } from '../../lib/dom.js';
import { say } from '../../lib/sentences.js';
import { quantity } from '../../lib/units.js';
import { asChanges, FIELDS, launchInQuery } from '../../parts/launch/fields.js';
import { gpuAsText, portableGpu } from '../../parts/launch/gpus.js';
import { RESULT_CELLS } from '../../parts/launch/result-cells.js';
import { button } from '../../parts/widgets.js';

const analysePin = oncePerKey((pin) =>
  api('analysis', launchInQuery(new URLSearchParams(pin))).catch((error) => {
    if (error instanceof Problem && error.status >= 400 && error.status < 500) return error;
    throw error;
  }),
);

/**
 * A pin that the daemon refuses must not take the present launch's answer with it.
 * @returns {Promise<Api.Analysis | Error | null>}
 */
export async function fetchPinned() {
  const pin = query().get('pin');
  return pin ? analysePin(pin) : null;
}

/** @param {Field} field @param {Api.Analysis} analysis */
function fieldText({ name, fallback, choices, slider }, { launch, gpu }) {
  if (name === 'gpu') return gpu.name;
  const text = asChanges(launch)[name] ?? fallback;
  if (text === undefined) return say('page.choice.unset');
  if (choices) return say(`page.choice.${text}`);
  if (slider?.suffix) return say('page.hint.bytes', { n: Number(text) });
  return /^\d+$/.test(text) ? quantity(Number(text)) : text;
}

/**
 * The fields that differ, then the outcomes: each a label and two texts.
 * @param {Api.Analysis[]} pair
 */
function differences(pair) {
  const fields = FIELDS.map((field) => [
    say(`page.field.${field.name}`),
    ...pair.map((analysis) => fieldText(field, analysis)),
  ]);
  const hasWaves = pair.some(({ waves }) => waves?.count);
  const outcomes = Object.entries(RESULT_CELLS)
    .filter(([name]) => name !== 'waves' || hasWaves)
    .map(([name, text]) => [say(`page.outcome.${name}`), ...pair.map(text)]);
  return { fields: fields.filter(([, before, after]) => before !== after), outcomes };
}

/** @param {string[]} texts */
function row([label, before, after]) {
  const cells = [
    html('th', { scope: 'row' }, label),
    html('td', {}, before),
    html('td', {}, after),
  ];
  return html('tr', { class: before !== after && 'changed' }, cells);
}

/** @param {Api.Analysis} before @param {Api.Analysis} after */
function table(before, after) {
  const { fields, outcomes } = differences([before, after]);
  const heads = ['', say('page.pin.before'), say('page.pin.after')].map((text) =>
    html('th', {}, text),
  );
  return [
    !fields.length && html('small', {}, say('page.pin.same')),
    html(
      'table',
      {},
      html('thead', {}, html('tr', {}, heads)),
      html('tbody', {}, [...outcomes, ...fields].map(row)),
    ),
  ];
}

/** @param {Edit} edit @param {() => Record<string, string>} texts gives the present launch */
export function createPin(edit, texts) {
  const element = html('section', { class: 'card wide pinned' });
  const control = button('', () => edit({ pin: String(new URLSearchParams(texts())) }), 'plain');

  /** @type {Api.Launch | undefined} */
  let before;

  /**
   * What can be saved: the launch, and ahead of it the before and after while there is a pin.
   * @param {() => Promise<object>} present @returns {ShareChoice[]}
   */
  function shareChoices(present) {
    const [launch, alone] = [before, { kind: 'launch', content: present }];
    if (!launch) return [alone];
    const content = async () => ({
      before: { ...launch, gpu: await portableGpu(gpuAsText(launch.gpu)) },
      after: await present(),
    });
    return [{ kind: 'pinned', content }, alone];
  }

  /** @param {Api.Analysis} analysis @param {Api.Analysis | Error | null} pinned */
  function show(analysis, pinned) {
    before = pinned instanceof Error ? undefined : pinned?.launch;
    element.hidden = !pinned;
    patch(control, say(pinned ? 'page.pin.again' : 'page.pin'));
    if (!pinned) return patch(element);
    const broken = pinned instanceof Error;
    patch(
      element,
      html(
        'div',
        { class: 'heading' },
        html('h2', {}, say('page.pin.title')),
        !broken && button(say('page.pin.restore'), () => edit(asChanges(pinned.launch)), 'plain'),
        button(say('page.pin.remove'), () => edit({ pin: null }), 'plain'),
      ),
      broken
        ? html('p', { class: 'error' }, say('page.pin.broken', { reason: pinned.message }))
        : table(pinned, analysis),
    );
  }
  return { element, control, show, shareChoices };
}
