// Draws any plots that runs describe; nothing here knows a probe.
import { html } from '../../../lib/dom.js';
import { hasSentence, say } from '../../../lib/sentences.js';
import { createChart } from '../../../parts/chart.js';
import { drawBars } from './bars.js';
import { drawLines } from './lines.js';
import { drawSpans } from './spans.js';
import { painted, tracesOf } from './traces.js';

/** @typedef {{plot: Api.Plot, run: string}} Layer a plot, and the name of its run */

/** @param {Api.Axis} axis */
function axisTitle({ label, unit, scale }) {
  const key = `page.axis.${unit}`;
  const isLater = unit && unit !== 'count' && !hasSentence(`page.unit.${unit}`);
  const title = hasSentence(key) ? say(key, { label }) : label + (isLater ? ` (${unit})` : '');
  return scale === 'log' ? say('page.plot.log', { title }) : title;
}

/** @param {Api.Plot} plot @param {Drawing} drawing @param {Child} legend */
function figure(plot, { height, compose }, legend) {
  const chart = createChart(plot.title, 52);
  chart.element.style.setProperty('height', `${height}px`);
  chart.show(compose);
  const sideways = plot.kind === 'bar';
  return html(
    'figure',
    { class: `card plot of-${plot.kind}` },
    html('figcaption', {}, html('h3', {}, plot.title), legend),
    !sideways && !plot.row_labels && html('small', {}, axisTitle(plot.y)),
    chart.element,
    html('small', { class: 'across' }, axisTitle(sideways ? plot.y : plot.x)),
  );
}

/** @param {string} label @param {number} colour @param {boolean} other */
export const key = (label, colour, other) =>
  html('small', { class: other ? 'key other' : 'key', ...painted(colour) }, label);

/**
 * Colours tell the lines apart, and dashes the runs. A lone line leaves colour to the runs too.
 * @param {Trace[]} traces @param {Layer[]} layers
 */
function legendOf(traces, layers) {
  const own = traces.filter(({ other }) => !other);
  const lines = own.length > 1 && own.map(({ label, colour }) => key(label, colour, false));
  const runs = layers.map(({ run }, side) =>
    key(run, traces.find(({ other }) => other === side > 0)?.colour ?? 0, side > 0),
  );
  return [
    lines && html('div', { class: 'legend' }, lines),
    runs.length > 1 && html('div', { class: lines ? 'legend neutral' : 'legend' }, runs),
  ];
}

/** @param {Layer[]} layers @param {boolean} compared whether another run is on show */
function drawLayers(layers, compared) {
  const plots = layers.map(({ plot }) => plot);
  const named = (/** @type {string} */ run) => compared && html('small', {}, run);
  if (plots[0].kind === 'spans')
    return layers.map(({ plot, run }) => figure(plot, drawSpans(plot, plots), named(run)));
  const traces = tracesOf(plots);
  const drawing = (plots[0].kind === 'bar' ? drawBars : drawLines)(plots[0], traces);
  return figure(plots[0], drawing, [
    layers.length < 2 && named(layers[0].run),
    legendOf(traces, layers),
  ]);
}

/**
 * The plots of one run, or of two with like laid over like.
 * @param {{series?: Api.Plot[] | null, name: string}[]} runs
 */
export function drawPlots(runs) {
  /** @type {Map<string, Layer[]>} */
  const alike = new Map();
  for (const { series, name } of runs) {
    for (const plot of series ?? []) {
      const id = [plot.name, plot.kind, plot.x.unit, plot.y.unit].join();
      alike.set(id, [...(alike.get(id) ?? []), { plot, run: name }]);
    }
  }
  const figures = [...alike.values()].map((layers) => drawLayers(layers, runs.length > 1));
  return html('div', { class: 'plots' }, figures);
}
