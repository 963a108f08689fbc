// A device's properties, under the daemon's own labels and meanings.
import { api, once } from '../lib/api.js';
import { html } from '../lib/dom.js';
import { say } from '../lib/sentences.js';
import { quantity } from '../lib/units.js';
import { meter } from './widgets.js';

export const propertyGroups = once(() => api('device-properties'));

/**
 * The groups with the `wanted` properties alone.
 * @param {Api.PropertyGroup[]} groups @param {(name: string) => boolean} wanted
 */
export function filterGroups(groups, wanted) {
  return groups
    .map((group) => ({ ...group, properties: group.properties.filter(({ name }) => wanted(name)) }))
    .filter(({ properties }) => properties.length);
}

/**
 * A list that is not a shape.
 * @param {unknown} items
 */
function listed(items) {
  return Array.isArray(items) ? items.join(', ') || say('page.devices.no_peers') : items;
}

/** @param {Properties} device @param {Api.Property} property @param {Child} [extra] */
function entry(device, { name, label, unit, meaning }, extra) {
  const value = ['peer_access', 'sm_groups'].includes(name) ? listed(device[name]) : device[name];
  const exact =
    unit === 'bytes' &&
    typeof value === 'number' &&
    value >= 1024 &&
    say('page.devices.bytes', { n: value });
  return html(
    'div',
    {},
    html('dt', {}, label),
    html('dd', { class: 'value' }, quantity(value, unit), exact && html('small', {}, exact), extra),
    html('dd', { class: 'meaning' }, meaning),
  );
}

/**
 * A card for each group. The shared memory limits come first, side by side on one scale.
 * @param {Properties} device @param {Api.PropertyGroup[]} groups
 * @param {(name: string) => Child} [mark] gives what follows a property's value
 */
export function propertyCards(device, groups, mark) {
  /** @param {string} name */
  function bar(name) {
    const share = Number(device[name]) / Number(device.shared_per_sm_max);
    return Number.isFinite(share) && meter(share);
  }
  /** @param {Api.PropertyGroup} group */
  function card({ name: group, label, properties }) {
    const scaled = group === 'shared';
    const entries = properties.map((property) =>
      entry(device, property, [mark?.(property.name), scaled && bar(property.name)]),
    );
    const kind = scaled ? 'card shared-limits' : 'card';
    return html('section', { class: kind }, html('h3', {}, label), html('dl', {}, entries));
  }
  return [
    groups.filter(({ name }) => name === 'shared').map(card),
    html('div', { class: 'groups' }, groups.filter(({ name }) => name !== 'shared').map(card)),
  ];
}
