// What a recording or a trace shows above its table: the findings first, then time, memory and copies.
import { html } from '../../../lib/dom.js';
import { say } from '../../../lib/sentences.js';
import { duration, isTimed, kernelLink, total } from '../kernel-cells.js';
import { copiesCard } from './copies.js';
import { memoryCard } from './memory.js';
import { timeCard } from './time-chart.js';

/** @param {Api.Kernel[]} kernels @param {Api.Finding[]} findings */
function findingList(kernels, findings) {
  const items = findings.map(({ message, kernel }) =>
    html('li', {}, html('div', {}, kernelLink(kernels[kernel]), html('p', {}, message))),
  );
  return html('ol', {}, items);
}

/** @param {Api.Kernel[]} kernels @param {Api.Finding[]} findings */
function findingsCard(kernels, findings) {
  const timed = kernels.filter(isTimed);
  const n = findings.length;
  const figure = html(
    'div',
    { class: 'figure' },
    html('strong', {}, duration(total(timed, 'gpu_time_ns'))),
    html('small', {}, say('page.time.total', { n: total(timed, 'launches') })),
  );
  const words = html(
    'div',
    { class: 'words' },
    html('h2', {}, say(n ? 'page.time.findings' : 'page.time.no_findings', { n })),
    n ? findingList(kernels, findings) : html('p', { class: 'muted' }, say('page.time.sought')),
  );
  return html('section', { class: 'card time-findings' }, figure, words);
}

/** @param {Pasted} pasted */
export function overviewCards({ kernels, findings = [], memory = [], copies = [] }) {
  const hasTimes = kernels.some(isTimed);
  const curves = memory.filter(({ bytes }) => bytes.length);
  const others = [curves.length > 0 && memoryCard(curves), copies.length > 0 && copiesCard(copies)];
  return [
    hasTimes && findingsCard(kernels, findings),
    hasTimes && timeCard(kernels, findings),
    others.some(Boolean) && html('div', { class: 'memory-and-copies' }, others),
  ];
}
