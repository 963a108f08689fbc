// The memory hierarchy as a picture: levels grow with their size, and pipes with their bandwidth.
import { link } from '../../lib/address.js';
import { html } from '../../lib/dom.js';
import { say } from '../../lib/sentences.js';
import { measurement } from '../../lib/units.js';
import { meter } from '../../parts/widgets.js';
import { key } from './charts/draw.js';
import { painted, RUN_COLOURS } from './charts/traces.js';
import { change } from './figures.js';
import { environmentOf, partOf } from './selection.js';

/** @param {string} level @param {Gauge['notes']} more @returns {Gauge} */
const latency = (level, more = []) => ({
  probe: 'latency',
  figure: `${level}_cycles`,
  notes: [[null, `${level}_ns`], ...more],
});

/** @param {string} name @param {Gauge['notes']} [notes] @returns {Gauge} */
const bandwidth = (name, notes) => ({ probe: 'bandwidth', figure: `${name}_gb_per_s`, notes });

/** @type {{name: string, colour: number, size?: Gauge, latency?: Gauge, bandwidth: Gauge}[]} */
const LEVELS = [
  {
    name: 'shared',
    colour: 1,
    size: { probe: 'shared-limit', figure: 'opt_in_bytes', sentence: 'page.level.shared.size' },
    latency: latency('shared'),
    bandwidth: bandwidth('shared_read'),
  },
  {
    name: 'l1',
    colour: 6,
    size: { probe: 'latency', figure: 'l1_bytes', sentence: 'page.level.l1.size' },
    latency: latency('l1'),
    bandwidth: bandwidth('l1_read'),
  },
  {
    name: 'l2',
    colour: 0,
    size: { probe: 'latency', figure: 'l2_bytes' },
    latency: latency('l2', [['page.level.far', 'l2_far_cycles']]),
    bandwidth: bandwidth('l2_read'),
  },
  {
    name: 'dram',
    colour: 3,
    size: { probe: 'bandwidth', figure: 'memory_bytes' },
    latency: latency('dram'),
    bandwidth: bandwidth('read', [
      ['page.level.pins', 'read_percent_of_peak'],
      ['page.level.copy', 'copy_gb_per_s'],
    ]),
  },
  {
    name: 'link',
    colour: 7,
    bandwidth: bandwidth('host_to_device_pinned', [
      ['page.level.to_device', 'host_to_device_pinned_gb_per_s'],
      ['page.level.pageable', 'host_to_device_pageable_gb_per_s'],
    ]),
  },
];

/** @typedef {(typeof LEVELS)[number]} Level */
/** @typedef {'size' | 'latency' | 'bandwidth'} Column */

/**
 * A figure of the gauge's run. The memory's size is a condition of every run, not a figure.
 * @param {RunSelection} selection @param {Gauge | undefined} gauge
 */
function read(selection, gauge, figure = gauge?.figure ?? '', sentence = gauge?.sentence) {
  const run = partOf(selection, gauge?.probe ?? '');
  /** @type {Record<string, unknown> | null | undefined} */
  const environment = environmentOf(selection.parts);
  const value = run?.figures?.[figure] ?? environment?.[figure];
  if (typeof value !== 'number') return undefined;
  const unit = run?.figure_labels?.find(({ name }) => name === figure)?.unit ?? 'bytes';
  const text = measurement(value, unit);
  return { run, value, text: sentence ? say(sentence, { value: text }) : text };
}

/** @param {Api.Run | undefined} run @param {Attributes} attributes @param {Child[]} children */
const linked = (run, attributes, ...children) =>
  run
    ? link({ probe: run.probe, run: run.id }, attributes, children)
    : html('div', attributes, children);

/** @param {RunSelection[]} selections @param {Column} column */
const largest = (selections, column) =>
  Math.max(
    1,
    ...selections.flatMap((s) => LEVELS.map((level) => read(s, level[column])?.value ?? 0)),
  );

/** @param {RunSelection[]} selections @param {Level} level */
function drawBlock(selections, level) {
  const [own, other] = selections.map((selection) => read(selection, level.size));
  const flow = read(selections[0], level.bandwidth);
  const share = own ? Math.log(own.value) / Math.log(largest(selections, 'size')) : 0.5;
  const pipe = Math.sqrt((flow?.value ?? 0) / largest(selections, 'bandwidth'));
  return html(
    'div',
    { class: `tier ${level.name}`, '--share': share, '--pipe': pipe },
    linked(
      (own ?? flow)?.run,
      { class: 'block' },
      html('strong', {}, say(`page.level.${level.name}`)),
      html('span', {}, own?.text),
      other && key(other.text, RUN_COLOURS[1], true),
    ),
  );
}

/** @param {RunSelection[]} selections @param {Level} level @param {Column} column */
function drawGauge(selections, level, column) {
  const gauge = level[column];
  const own = read(selections[0], gauge);
  const bars = selections.map((selection, side) => {
    const found = read(selection, gauge);
    if (!found) return html('small', { class: 'lacking' }, say('page.probes.not_run'));
    const notes = gauge?.notes?.map(
      ([sentence, figure]) => read(selection, gauge, figure, sentence ?? '')?.text,
    );
    const doubt = found.run?.conclusive === false && say('page.probes.inconclusive');
    return linked(
      found.run,
      selections.length > 1 ? painted(RUN_COLOURS[side]) : {},
      html('strong', {}, found.text),
      html(
        'small',
        {},
        [own && change(own.value, found.value), ...(notes ?? [])].filter(Boolean).join(' · '),
      ),
      doubt && html('small', { class: 'warning' }, doubt),
      meter(found.value / largest(selections, column)),
    );
  });
  return html('div', { class: 'gauge' }, gauge && bars);
}

/** @param {RunSelection[]} selections the one on show, then any other */
export function drawHierarchy(selections) {
  const heads = ['level', 'level.latency', 'level.bandwidth'].map((name) =>
    html('h3', {}, say(`page.${name}`)),
  );
  const rows = LEVELS.map((level) =>
    html(
      'div',
      { class: 'level', ...painted(level.colour) },
      drawBlock(selections, level),
      drawGauge(selections, level, 'latency'),
      drawGauge(selections, level, 'bandwidth'),
    ),
  );
  const legend = selections.map(({ name }, side) => key(name, RUN_COLOURS[side], side > 0));
  return html(
    'section',
    { class: 'card hierarchy' },
    legend.length > 1 && html('div', { class: 'legend' }, legend),
    html('div', { class: 'level heads' }, heads),
    rows,
  );
}
