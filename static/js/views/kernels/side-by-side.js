// A pasted device beside any other GPU, with the differences marked.
import { fill, html } from '../../lib/dom.js';
import { say } from '../../lib/sentences.js';
import { quantity } from '../../lib/units.js';
import { filterGroups } from '../../parts/device-properties.js';
import { createGpuPicker } from '../../parts/launch/gpu-picker.js';
import { createPasteBox } from '../../parts/paste-box.js';
import { messageOf } from '../../parts/widgets.js';
import { deviceName, has, marksOf } from './device-values.js';

/** These tell cards apart, and say nothing of what they can do. */
const UNCOMPARED = /^(name|index|uuid|peer_access|pci_.*)$/;

/** @param {Properties[]} pair @param {Api.Property} property */
function differs(pair, { name }) {
  return `${pair[0][name]}` !== `${pair[1][name]}`;
}

/** Sizes that differ but round alike are given in bytes. @param {Properties[]} pair @param {Api.Property} property */
function row(pair, property) {
  const { name, label, unit, meaning } = property;
  const different = differs(pair, property);
  let texts = pair.map((device) => quantity(device[name], unit));
  if (different && unit === 'bytes' && texts[0] === texts[1])
    texts = pair.map((device) => say('page.devices.bytes', { n: Number(device[name]) }));
  const cells = pair.map((device, side) => html('td', {}, texts[side], ' ', marksOf(device, name)));
  const sign = different && html('span', { class: 'unseen' }, say('page.beside.differs'));
  const heading = html('th', { scope: 'row', title: meaning }, label, sign);
  return html('tr', { class: different && 'differs' }, heading, cells);
}

/** @param {Properties[]} pair @param {Api.PropertyGroup} group */
function groupRows(pair, { label, properties }) {
  const heading = html('tr', {}, html('th', { scope: 'rowgroup', colspan: 3 }, label));
  return html(
    'tbody',
    {},
    heading,
    properties.map((property) => row(pair, property)),
  );
}

/** @param {Properties[]} pair @param {Api.PropertyGroup[]} legend */
function comparison(pair, legend) {
  const groups = filterGroups(
    legend,
    (name) => !UNCOMPARED.test(name) && pair.every((device) => has(device, name)),
  );
  const all = groups.flatMap(({ properties }) => properties);
  const n = all.filter((property) => differs(pair, property)).length;
  const heads = ['', ...pair.map(deviceName)].map((text) => html('th', { scope: 'col' }, text));
  const bodies = groups.map((group) => groupRows(pair, group));
  return [
    html('p', { role: 'status' }, say('page.beside.count', { n, total: all.length })),
    html('table', {}, html('thead', {}, html('tr', {}, heads)), bodies),
  ];
}

/** @param {Api.PastedDevice} device @param {Api.PropertyGroup[]} groups @param {DeviceSources} sources */
export function createSideBySide(device, groups, sources) {
  const picker = createGpuPicker((gpu) => show(() => chosen(gpu)), listPasted);
  const outcome = html('div', { class: 'stack' });
  /** @type {Api.PastedDevice[]} */
  let others = [];
  let latest = 0;

  function listPasted() {
    others = sources.pasted().filter((other) => JSON.stringify(other) !== JSON.stringify(device));
    const choices = others.map((other, n) => ({ value: `#${n}`, text: deviceName(other) }));
    return [{ label: say('page.beside.pasted'), choices }];
  }

  /** @param {() => Promise<Properties | undefined>} find */
  async function show(find) {
    const turn = ++latest;
    const content = await find().then(
      (other) => other && comparison([device, other], groups),
      (error) => html('p', { class: 'error', role: 'alert' }, messageOf(error)),
    );
    if (turn === latest) fill(outcome, content);
    outcome.hidden = !outcome.firstChild;
  }

  /** @param {string} value */
  async function chosen(value) {
    return value.startsWith('#') ? others[Number(value.slice(1))] : sources.lookUp(value);
  }

  /** @param {Blob} body */
  async function read(body) {
    const [other] = await sources.read(body);
    if (!other) throw new Error(say('page.beside.no_device'));
    picker.choose('', deviceName(other));
    return other;
  }

  picker.input.ariaLabel = say('page.beside');
  outcome.hidden = true;
  show(() => picker.load().then(() => undefined));
  const box = createPasteBox(say('page.beside.box'), (body) => show(() => read(body)));
  const choice = html(
    'div',
    { class: 'choice' },
    html('h2', {}, say('page.beside')),
    picker.element,
  );
  const controls = html('div', { class: 'controls' }, choice, box);
  return html('section', { class: 'card stack beside' }, controls, outcome);
}
