// Inputs for what a build log cannot say. The address holds them as paste.NAME, apart from the
// launch of the Occupancy view.
import { go, query } from '../../lib/address.js';
import { html, patch } from '../../lib/dom.js';
import { say } from '../../lib/sentences.js';
import { createGpuPicker } from '../../parts/launch/gpu-picker.js';

const NAMES = ['gpu', 'threads', 'dynamic_shared'];
// Each change sends the whole paste again, so typing gets a moment to end.
const PAUSE_MS = 250;

/** @returns {Record<string, string>} */
export function defaultsInQuery() {
  const entries = NAMES.map((name) => [name, query().get(`paste.${name}`)]);
  return Object.fromEntries(entries.filter(([, text]) => text));
}

/** @param {string} name @param {HTMLInputElement | HTMLSelectElement} control */
function createRow(name, control) {
  const error = html('p', { class: 'error', id: `default-${name}-error`, role: 'alert' });
  const label = html('label', { for: `default-${name}` }, say(`page.field.${name}`));
  const element = html('div', { class: 'choice' }, label, control, error);
  const row = { name, control, error, element, timer: 0 };
  function send() {
    row.timer = 0;
    if (element.isConnected) go({ [`paste.${name}`]: control.value.trim() || null }, control);
  }
  control.id = label.htmlFor;
  control.setAttribute('aria-describedby', error.id);
  control.oninput = () => {
    clearTimeout(row.timer);
    row.timer = setTimeout(send, PAUSE_MS);
  };
  return row;
}

export function createDefaults() {
  const picker = createGpuPicker();
  const input = (/** @type {string} */ placeholder) =>
    html('input', { placeholder, autocomplete: 'off', autocapitalize: 'off', spellcheck: 'false' });
  const gpu = createRow('gpu', picker.select);
  const typed = [
    createRow('threads', input(say('page.defaults.threads'))),
    createRow('dynamic_shared', input('0')),
  ];
  const rows = [gpu, ...typed];

  /**
   * Shows the address's values, and marks the one at fault; says whether there is one.
   * @param {{field?: string, message: string}} [problem]
   */
  function show(problem) {
    const texts = defaultsInQuery();
    picker.choose(texts.gpu ?? '', texts.gpu ?? say('page.beside.choose'));
    for (const { name, control, timer } of typed)
      if (!timer && control.value.trim() !== (texts[name] ?? '')) control.value = texts[name] ?? '';
    for (const { name, control, error } of rows) {
      patch(error, name === problem?.field && problem.message);
      control.ariaInvalid = String(name === problem?.field);
    }
    return rows.some(({ name }) => name === problem?.field);
  }

  /** Offers only the inputs that have a kernel to act on. @param {Pasted[]} replies */
  function fit(replies) {
    const kernels = replies.flatMap((reply) => reply.kernels);
    const borrowed = replies.some(({ warnings }) =>
      warnings.some(({ code }) => code === 'architecture_of_device'),
    );
    const lacksGpu = borrowed || kernels.some(({ launch }) => !launch.gpu);
    gpu.element.hidden = !lacksGpu && !defaultsInQuery().gpu;
    const whole = kernels.every(({ source, launch }) => source === 'ncu' && launch.threads);
    for (const { name, element } of typed) element.hidden = whole && !defaultsInQuery()[name];
  }
  return { elements: rows.map(({ element }) => element), load: picker.load, show, fit };
}
