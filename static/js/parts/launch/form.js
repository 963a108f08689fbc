// The launch's inputs. They pass on what was typed: only the daemon reads numbers and sizes.
import { html, patch } from '../../lib/dom.js';
import { say } from '../../lib/sentences.js';
import { messageAt } from '../widgets.js';
import { ADVANCED_FIELDS, launchAsText, MAIN_FIELDS } from './fields.js';
import { createGpuPicker } from './gpu-picker.js';

/** @param {Field} field */
function createControl({ name, choices, fallback, required }) {
  if (!choices) {
    const placeholder = required ? '' : (fallback ?? say('page.choice.unset'));
    return html('input', {
      placeholder,
      autocomplete: 'off',
      autocapitalize: 'off',
      spellcheck: 'false',
    });
  }
  const option = (/** @type {string} */ value) =>
    html('option', { value }, say(`page.choice.${value || 'unset'}`));
  return html('select', { name }, choices.map(option));
}

/** @param {Field} field @param {Edit} edit */
function createSlider({ name, slider }, edit) {
  if (!slider) return undefined;
  const { min, step, suffix } = slider;
  const range = html('input', {
    type: 'range',
    min,
    step,
    value: min,
    'aria-label': say(`page.field.${name}`),
  });
  range.oninput = () => {
    const text = suffix ? `${range.valueAsNumber / step}${suffix}` : range.value;
    paint(range);
    edit({ [name]: range.value === '0' ? null : text }, range);
  };
  return range;
}

/** @param {HTMLInputElement} range */
function paint(range) {
  const min = Number(range.min);
  range.style.setProperty(
    '--share',
    String((range.valueAsNumber - min) / (Number(range.max) - min)),
  );
}

/** @param {Field} field @param {Edit} edit */
function createInput(field, edit) {
  const control = createControl(field);
  control.oninput = () => {
    const unset =
      !field.required && (!control.value || (field.choices && control.value === field.fallback));
    edit(
      { [field.name]: unset ? null : control.value },
      control.tagName === 'INPUT' ? control : null,
    );
  };
  return control;
}

/** @param {Field} field @param {Edit} edit @param {HTMLElement} holder the control, or what contains it */
function createRow(field, edit, control = createInput(field, edit), holder = control) {
  const { name } = field;
  const range = createSlider(field, edit);
  const hint = html('small');
  const error = html('p', { class: 'error', id: `${name}-error`, role: 'alert' });
  control.id = name;
  control.setAttribute('aria-describedby', error.id);
  const label = html('label', { for: name }, say(`page.field.${name}`));
  const help =
    ADVANCED_FIELDS.includes(field) && html('small', { class: 'help' }, say(`page.help.${name}`));
  const element = html('div', { class: `field ${name}` }, label, hint, range, holder, help, error);
  return { field, element, control, range, hint, error };
}

/** @param {Api.Analysis} analysis */
function gpuHint({ gpu }) {
  const { compute_capability, family, sm_count } = gpu;
  return say(sm_count ? 'page.hint.gpu' : 'page.hint.architecture', {
    compute_capability,
    family,
    n: sm_count ?? 0,
  });
}

/** @param {Edit} edit */
export function createForm(edit) {
  const picker = createGpuPicker((gpu) => edit({ gpu, sm_count: null }));
  const gpuRow = createRow({ name: 'gpu', hint: gpuHint }, edit, picker.input, picker.element);
  const main = MAIN_FIELDS.map((field) => createRow(field, edit));
  const advanced = ADVANCED_FIELDS.map((field) => createRow(field, edit));
  const rows = [gpuRow, ...main, ...advanced];
  const fold = html(
    'details',
    {},
    html('summary', {}, say('page.advanced')),
    advanced.map((row) => row.element),
  );
  const element = html(
    'section',
    { class: 'card launch', 'aria-label': say('page.launch') },
    [gpuRow, ...main].map((row) => row.element),
    html('p', {}, html('small', {}, say('page.launch.help'))),
    fold,
  );

  /** @type {string | undefined} */
  let typedGpu;

  /** @param {Record<string, string>} texts */
  function showTexts(texts) {
    if (typedGpu !== texts.gpu) picker.choose((typedGpu = texts.gpu) ?? '');
    for (const { field, control } of [...main, ...advanced]) {
      const text = texts[field.name] ?? (field.choices ? (field.fallback ?? '') : '');
      if (control.value === text) continue;
      control.value = text;
      if (field.name in texts && fold.contains(control)) fold.open = true;
    }
  }

  /**
   * Marks the field at fault and clears the others; says whether there is one.
   * @param {string} [name]
   */
  function showError(name, message = '') {
    for (const { field, control, error, hint } of rows) {
      const faulty = field.name === name;
      patch(error, faulty && messageAt({ field: name, message }, control));
      control.ariaInvalid = String(faulty);
      if (faulty) hint.textContent = '';
      if (faulty && fold.contains(control)) fold.open = true;
    }
    return rows.some(({ field }) => field.name === name);
  }

  /** @param {Api.Analysis} analysis */
  function show(analysis) {
    picker.choose(launchAsText(analysis.launch).gpu, analysis.gpu.name);
    for (const { field, hint, range } of rows) {
      patch(hint, field.hint?.(analysis));
      if (!range || !field.slider) continue;
      range.max = String(field.slider.max(analysis.gpu));
      range.value = String(analysis.launch[field.name]);
      paint(range);
    }
  }

  /** @param {string} name */
  function focus(name) {
    const control = rows.find(({ field }) => field.name === name)?.control;
    if (control && fold.contains(control)) fold.open = true;
    control?.focus();
  }

  return { element, focus, load: picker.load, showTexts, showError, show };
}
