// A launch's form beside cards that answer it. State flows one way: an edit changes the address,
// and the address is sent to the daemon and drawn.
import { replaceFields, go, query } from '../../lib/address.js';
import { api, Problem } from '../../lib/api.js';
import { fill, html } from '../../lib/dom.js';
import { say } from '../../lib/sentences.js';
import { knownHost } from '../host.js';
import { errorNotice, notice } from '../widgets.js';
import { launchInQuery, withoutOldShapes } from './fields.js';
import { createForm } from './form.js';
import { gpuAsText, portableGpu } from './gpus.js';
import { kernelBanner } from './kernel-banner.js';

const SLOW_MS = 250;
const FIRST_LAUNCH = { gpu: 'sm_90', threads: '256', registers: '48' };

/**
 * Writes the fields that a launch needs and the address lacks.
 * @param {Api.Host} host
 */
function completeAddress(host) {
  const first = Object.entries({ ...FIRST_LAUNCH, ...(host.devices[0] && { gpu: 'device:0' }) });
  const lacking = first.filter(
    ([name]) => !query().has(name) && !(name === 'threads' && query().has('block_dims')),
  );
  if (lacking.length) replaceFields(Object.fromEntries(lacking));
}

/**
 * Leaves the keyboard in its card when `paint` replaces the button that had it.
 * @param {() => void} paint
 */
function keepingFocus(paint) {
  const focused = document.activeElement;
  const card = focused?.closest('section');
  paint();
  if (!card || focused?.isConnected) return;
  card.tabIndex = -1;
  card.focus({ preventScroll: true });
}

/**
 * @template Extra
 * @param {string} name
 * @param {(launch: Record<string, string>, ask: Ask) => Promise<Extra>} fetchExtra gets what the
 *   view needs besides the analysis
 * @param {(analysis: Api.Analysis, extra: Extra, host: Api.Host) => void} paint
 */
export function createLaunchEditor(name, fetchExtra, paint) {
  const form = createForm(edit);
  const banner = html('div', { class: 'banner' });
  const answer = html('div', { class: 'answer', hidden: true });
  const results = html('div', { class: 'results' }, banner, answer);
  const column = html('div', { class: 'launch-column' }, form.element);
  const element = html('div', { class: `workbench ${name}` }, column, results);
  let pending = new AbortController();
  let dimming = 0;

  const leave = () => pending.abort();
  const texts = () => launchInQuery(query());

  /** @type {Edit} */
  function edit(changes, source) {
    go(withoutOldShapes(changes), source);
  }

  /** @param {AbortSignal} signal set once the launch has changed; nothing is drawn after that */
  async function draw(signal) {
    /** @type {Ask} */
    const ask = (path, fields) => api(path, fields, undefined, signal);
    const [host] = await Promise.all([knownHost(), form.load()]);
    signal.throwIfAborted();
    completeAddress(host);
    const launch = texts();
    form.showTexts(launch);
    const [analysis, extra] = await Promise.all([ask('analysis', launch), fetchExtra(launch, ask)]);
    signal.throwIfAborted();
    fill(banner, kernelBanner());
    answer.hidden = answer.inert = false;
    form.showError();
    form.show(analysis);
    keepingFocus(() => paint(analysis, extra, host));
  }

  /** @param {unknown} error */
  function showProblem(error) {
    const problem = error instanceof Problem ? error : undefined;
    answer.inert = true;
    if (form.showError(problem?.field, problem?.message)) {
      fill(banner, answer.hidden && notice(say('page.invalid'), say('page.invalid.text')));
    } else fill(banner, errorNotice(error, update));
  }

  async function update() {
    leave();
    const { signal } = (pending = new AbortController());
    form.showTexts(texts());
    answer.ariaBusy = 'true';
    dimming ||= setTimeout(() => answer.classList.add('slow'), SLOW_MS);
    await draw(signal).catch((error) => signal.aborted || showProblem(error));
    if (signal.aborted) return;
    clearTimeout(dimming);
    dimming = 0;
    answer.classList.toggle('slow', false);
    answer.ariaBusy = 'false';
  }

  /** The launch as the daemon writes it, but naming no device of this host. */
  async function canonical() {
    const { launch } = await api('analysis', texts());
    return { ...launch, gpu: await portableGpu(gpuAsText(launch.gpu)) };
  }

  const view = { element, update, leave, bannerPlace: results };
  return { view, answer, form, texts, edit, canonical };
}
