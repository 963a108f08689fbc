// One GPU: its readings, then every property under the daemon's own labels and meanings.
import { link } from '../../lib/address.js';
import { fill, html } from '../../lib/dom.js';
import { say } from '../../lib/sentences.js';
import { quantity } from '../../lib/units.js';
import { filterGroups, propertyCards } from '../../parts/device-properties.js';
import { meter } from '../../parts/widgets.js';

const OWNERS_PROPERTY = /^(uuid|pci_.*)$/;

const READINGS = {
  memory_used_bytes: 'bytes',
  load_percent: 'percent',
  memory_load_percent: 'percent',
  sm_clock_mhz: 'mhz',
  memory_clock_mhz: 'mhz',
  temperature_celsius: 'celsius',
  power_watts: 'watts',
};

/** @param {Record<string, number | null>} live */
function readings(live) {
  /** @type {Record<string, number | null>} */
  const fullScale = { percent: 100, bytes: live.memory_total_bytes };
  const tiles = Object.entries(READINGS).map(([name, unit]) => {
    const [value, full] = [live[name], fullScale[unit]];
    const bar = value !== null && full ? meter(value / full) : null;
    return html(
      'div',
      {},
      html('dt', {}, say(`page.live.${name}`)),
      html('dd', {}, quantity(value, unit), bar),
    );
  });
  return html('dl', { class: 'tiles' }, tiles);
}

/** @param {Api.Device} device @param {Api.PropertyGroup[]} groups @param {boolean} owner */
export function createDevice(device, groups, owner) {
  const { index, name, compute_capability, sm_count } = device;
  const live = html('div');
  const summary = html(
    'section',
    { class: 'card summary' },
    html(
      'h2',
      {},
      name,
      html('small', {}, say('page.devices.summary', { index, compute_capability, sm_count })),
    ),
    link({ view: null, gpu: `device:${index}` }, {}, say('page.devices.try')),
    [device.note, device.unavailable?.message].map(
      (text) => text && html('p', { class: 'warning' }, text),
    ),
    live,
  );
  const shown = owner
    ? groups
    : filterGroups(groups, (property) => !OWNERS_PROPERTY.test(property));
  const cards = propertyCards(device, shown);
  const element = html('article', { class: 'stack' }, summary, cards);
  const absence = say(owner ? 'page.live.none' : 'page.live.private');
  /** @param {Api.Device['live']} reading */
  const showLive = (reading) =>
    fill(live, reading ? readings(reading) : html('small', {}, absence));
  return { element, showLive };
}
