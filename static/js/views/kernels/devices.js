// Pasted devices, one at a time, with the labels of the Devices view.
import { link } from '../../lib/address.js';
import { fill, html, patch } from '../../lib/dom.js';
import { say } from '../../lib/sentences.js';
import { filterGroups, propertyCards } from '../../parts/device-properties.js';
import { descriptionOf } from '../../parts/launch/gpus.js';
import { deviceName, has, marksOf } from './device-values.js';
import { countBadge } from './kernel-cells.js';
import { createSideBySide } from './side-by-side.js';

/** @param {Api.PastedDevice['flags'][number]} flag @param {Api.PropertyGroup[]} groups */
function flagLine({ name, message }, groups) {
  const [group] = filterGroups(groups, (other) => other === name);
  const title =
    group && html('strong', {}, group.properties[0].label, ' ', html('small', {}, group.label));
  return html('p', { class: 'flag' }, title, message);
}

/** @param {Api.PastedDevice} device @param {Api.PropertyGroup[]} groups */
function summary(device, groups) {
  const { compute_capability, inferred, flags } = device;
  const gpu = JSON.stringify(descriptionOf(device));
  const subtitle = html('small', {}, say('page.device.summary', { compute_capability }));
  return [
    html('h2', {}, deviceName(device), subtitle),
    link(
      { view: null, gpu, sm_count: null, kernel: null, suggested: null },
      { class: 'use' },
      say('page.device.use'),
    ),
    html(
      'div',
      { class: 'tallies' },
      countBadge('page.device.flags', flags.length, 'error'),
      countBadge('page.device.inferences', inferred.length),
      inferred.length > 0 && html('small', {}, say('page.device.inferred_help')),
    ),
    flags.map((flag) => flagLine(flag, groups)),
  ];
}

/** @param {Api.PastedDevice} device @param {Api.PropertyGroup[]} groups @param {DeviceSources} sources */
function deviceCards(device, groups, sources) {
  const flagged = device.flags.map(({ name }) => name);
  const known = filterGroups(groups, (name) => has(device, name) || flagged.includes(name));
  return [
    html('section', { class: 'card summary' }, summary(device, groups)),
    createSideBySide(device, groups, sources),
    propertyCards(device, known, (name) => marksOf(device, name)),
  ];
}

/** @param {Api.PastedDevice[]} devices @param {Api.PropertyGroup[]} groups @param {DeviceSources} sources */
export function createDevices(devices, groups, sources) {
  const chips = html('div', { class: 'chips', hidden: devices.length < 2 });
  const cards = html('div', { class: 'stack' });

  /** @param {Api.PastedDevice} chosen */
  function choose(chosen) {
    const chip = (/** @type {Api.PastedDevice} */ device, /** @type {number} */ index) =>
      html(
        'button',
        { onclick: () => choose(device), 'aria-current': String(device === chosen) },
        say('page.device.numbered', { n: index + 1, name: deviceName(device) }),
      );
    patch(chips, devices.map(chip));
    fill(cards, deviceCards(chosen, groups, sources));
  }
  choose(devices[0]);
  return html('article', { class: 'stack devices' }, chips, cards);
}
