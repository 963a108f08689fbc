// What is known of a device, and how surely.
import { html } from '../../lib/dom.js';
import { say } from '../../lib/sentences.js';

/** @param {Properties} device */
export const deviceName = ({ name }) => name ?? say('page.device.unnamed');

/** @param {Properties} device @param {string} name */
export const has = (device, name) => (device[name] ?? null) !== null;

/** @param {Properties & Partial<Api.PastedDevice>} device @param {string} name */
export function marksOf(device, name) {
  const flag = device.flags?.find((each) => each.name === name);
  if (flag) {
    const key = has(device, name) ? 'page.device.corrected' : 'page.device.impossible';
    return html('span', { class: 'tally error', title: flag.message }, say(key));
  }
  const inferred = device.inferred?.includes(name);
  return inferred && html('span', { class: 'tally' }, say('page.device.inferred'));
}
