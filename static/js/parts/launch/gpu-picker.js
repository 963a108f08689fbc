import { query } from '../../lib/address.js';
import { api } from '../../lib/api.js';
import { fill, html } from '../../lib/dom.js';
import { say } from '../../lib/sentences.js';
import { oncePerHost } from '../host.js';

/** @param {string} label @param {string[][]} options pairs of value and text */
function group(label, options) {
  const children = options.map(([value, text]) => html('option', { value }, text));
  return children.length > 0 && html('optgroup', { label }, children);
}

/** @param {Api.Host} host */
async function loadGroups(host) {
  const [tables, { gpus }] = await Promise.all([api('architectures'), api('gpus')]);
  const architectures = tables.architectures.reverse();
  const devices = host.devices.map(({ index, name }) => [
    `device:${index}`,
    say(host.devices.length > 1 ? 'page.gpu.numbered' : 'page.gpu.device', {
      index,
      name: name.replace(/^NVIDIA /, ''),
    }),
  ]);
  return [
    group(say('page.gpu.host'), devices),
    group(
      say('page.gpu.architectures'),
      architectures.map(({ name, family }) => [name, `${name} · ${family}`]),
    ),
    architectures.map(({ family, compute_capability }) => {
      const members = gpus.filter((gpu) => gpu.compute_capability === compute_capability);
      return group(
        `${family} · ${compute_capability}`,
        members.map(({ name }) => [name, name]),
      );
    }),
  ];
}

const groups = oncePerHost(loadGroups);

export function createGpuPicker() {
  const other = html('option', { hidden: true });
  const select = html('select', {}, other);
  const load = oncePerHost(async () => {
    const copies = (await groups()).flat().map((node) => node && node.cloneNode(true));
    const { value } = select;
    fill(select, other, copies);
    pick(value);
  });

  /**
   * Selects `value`, which may be in no list: sm_90a, or a saved device.
   * @param {string} value
   */
  function choose(value, name = value) {
    const key = query().has('paste') ? 'page.gpu.pasted' : 'page.gpu.snapshot';
    const text = value.startsWith('{') ? say(key, { name }) : name;
    if (select.value === value && other.text === text) return;
    other.value = value;
    other.text = text;
    pick(value);
  }

  /** @param {string} value */
  function pick(value) {
    const listed = [...select.options].find((option) => option !== other && option.value === value);
    (listed ?? other).selected = true;
  }
  return { select, load, choose };
}
