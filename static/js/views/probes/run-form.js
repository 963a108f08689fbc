// A probe's question, its parameters and its Run button. The address holds parameters as PROBE.NAME.
import { go, query } from '../../lib/address.js';
import { api, Problem } from '../../lib/api.js';
import { fill, html } from '../../lib/dom.js';
import { say } from '../../lib/sentences.js';
import { whyNoProbes } from '../../parts/host.js';
import { messageAt, messageOf } from '../../parts/widgets.js';

/** @param {Api.Probe} probe @param {Api.Probe['parameters'][number]} parameter */
function createParameter(probe, { name, description, default: fallback }) {
  const key = `${probe.name}.${name}`;
  const input = html('input', { placeholder: String(fallback ?? ''), autocomplete: 'off' });
  const error = html('span', { class: 'error', role: 'alert' });
  input.oninput = () => go({ [key]: input.value || null }, input);
  const element = html(
    'label',
    {},
    html('code', {}, name),
    input,
    html('small', {}, description),
    error,
  );
  return { name, key, input, error, element };
}

/** @param {Api.Device[]} devices */
function createDevicePicker(devices) {
  const options = devices.map(({ index, name, unavailable }) =>
    html('option', { value: index, disabled: Boolean(unavailable) }, `${index} · ${name}`),
  );
  const select = html(
    'select',
    { 'aria-label': say('page.environment.gpu'), hidden: devices.length < 2 },
    options,
  );
  select.oninput = () => go({ device: select.value });
  return select;
}

/** @param {Api.Probe} probe */
const heading = ({ title, question }) =>
  html('div', {}, html('h2', {}, title), html('p', { class: 'muted' }, question));

/** For a probe that cannot be run here. @param {Api.Probe} probe */
export const createHeading = (probe) => ({
  element: html('div', { class: 'card launcher' }, heading(probe)),
  update() {},
});

/** @param {Api.Probe} probe @param {Api.Host} host */
export function createRunForm(probe, host) {
  const isAll = probe.name === 'all';
  const reason = whyNoProbes(host);
  const rows = probe.parameters.map((parameter) => createParameter(probe, parameter));
  const picker = createDevicePicker(host.devices);
  const firstDevice = picker.value;
  const failure = html('p', { class: 'error', role: 'alert' });
  const fold = html(
    'details',
    { hidden: Boolean(reason) || !rows.length },
    html('summary', {}, say('page.probes.parameters')),
    html(
      'div',
      { class: 'parameters' },
      rows.map((row) => row.element),
    ),
  );

  /** @param {unknown} [error] */
  function showError(error) {
    const faulty = rows.find(({ name }) => error instanceof Problem && error.field === name);
    for (const row of rows) {
      fill(row.error, row === faulty && error instanceof Problem && messageAt(error, row.input));
      row.input.ariaInvalid = String(row === faulty);
    }
    fill(failure, Boolean(error) && !faulty && messageOf(error));
    fold.open ||= Boolean(faulty);
  }

  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    const given = rows
      .filter(({ input }) => input.value)
      .map(({ name, input }) => [name, input.value]);
    const request = {
      probe: probe.name,
      device: Number(picker.value),
      parameters: Object.fromEntries(given),
    };
    try {
      const run = await api('runs', {}, request);
      showError();
      if (element.isConnected) go({ probe: isAll ? null : probe.name, run: run.id });
    } catch (error) {
      showError(error);
    }
  }

  function update() {
    picker.value = query().get('device') ?? firstDevice;
    for (const { key, input } of rows) {
      const text = query().get(key) ?? '';
      if (input.value === text) continue;
      input.value = text;
      fold.open ||= text !== '' && text !== input.placeholder;
    }
  }

  const element = html(
    'form',
    { class: 'card launcher', onsubmit },
    heading(probe),
    picker,
    html(
      'button',
      { class: 'primary', disabled: Boolean(reason) },
      say(isAll ? 'page.probes.run_all' : 'page.probes.run'),
    ),
    reason && html('small', {}, say('page.probes.off', { reason })),
    fold,
    failure,
  );
  return { element, update };
}
