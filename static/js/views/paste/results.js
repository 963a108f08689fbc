// Everything that was read from one paste, or from two side by side.
import { go, query } from '../../lib/address.js';
import { fill, html } from '../../lib/dom.js';
import { say } from '../../lib/sentences.js';
import { button } from '../../parts/widgets.js';
import { createDevices } from './devices.js';
import { diagnosesCard } from './diagnoses.js';
import { createDiff } from './diff.js';
import { createKernels } from './kernels.js';

/** The device on show says its own flags. @param {Pasted} pasted */
function otherWarnings({ warnings, devices }) {
  const said = devices[0]?.flags.map(({ message }) => message) ?? [];
  return warnings.filter(({ message }) => !said.includes(message));
}

function comparisonActions() {
  const swap = () => go({ paste: query().get('against'), against: query().get('paste') });
  return [
    button(say('page.changes.swap'), swap, 'plain'),
    button(say('page.changes.stop'), () => go({ against: null }), 'plain'),
  ];
}

/** @param {HTMLElement} controls go above the kernels @param {DeviceSources} sources */
export function createResults(controls, sources) {
  const kernels = createKernels();
  const changes = createDiff(comparisonActions());
  const remarks = html('div', { class: 'part' });
  const devices = html('div', { class: 'part' });
  const parts = [remarks, controls, changes.element, kernels.element, devices];
  /** @type {{first?: Pasted, second?: Pasted}} */
  let drawn = {};
  controls.hidden = changes.element.hidden = kernels.element.hidden = true;

  /** @param {Pasted} first @param {Pasted | undefined} second @param {PropertyGroup[]} groups */
  function show(first, second, groups) {
    controls.hidden = !first.kernels.length;
    if (first === drawn.first && second === drawn.second) return;
    fill(
      remarks,
      diagnosesCard('diagnoses', [...first.diagnoses, ...(second?.diagnoses ?? [])]),
      diagnosesCard('warnings', otherWarnings(first)),
      diagnosesCard('second_warnings', second?.warnings ?? []),
    );
    changes.element.hidden = !second;
    kernels.element.hidden = Boolean(second) || !first.kernels.length;
    if (second) changes.show(first.kernels, second.kernels);
    else kernels.show(first.kernels);
    if (!drawn.first)
      fill(devices, first.devices.length > 0 && createDevices(first.devices, groups, sources));
    drawn = { first, second };
  }
  return { element: html('div', { class: 'stack' }, parts), show };
}
