// Occupancy for every block size and every step of registers.
import { html, patch, svg } from '../../lib/dom.js';
import { number, percent, say } from '../../lib/sentences.js';
import { axes, createChart, tickValues } from '../../parts/chart.js';

/** @param {Api.Heatmap} map @param {number} row @param {number} column */
function describe(map, row, column) {
  const [from, to] = [map.registers.from[row], map.registers.to[row]];
  const span = from === to ? from : say('page.sweep.span', { from, to });
  const n = map.blocks_per_sm[row][column];
  const occupancy = map.warps_per_sm[row][column] / map.max_warps_per_sm;
  const registers = say('page.sweep.registers.span', { span });
  return [
    say(n ? 'page.sweep.blocks' : 'page.sweep.fails', { n, occupancy }),
    say('page.heat.cell', { threads: map.threads[column], registers }),
    say('page.heat.try'),
  ];
}

/**
 * One path for each level, which keeps a thousand cells cheap to draw.
 * @param {Api.Heatmap} map @param {Required<Stop>[]} stops
 */
function shades(map, stops) {
  /** @type {Map<number, string>} */
  const outlines = new Map();
  map.warps_per_sm.flat().forEach((warps, index) => {
    const { from, to, top, bottom } = stops[index];
    outlines.set(warps, `${outlines.get(warps) ?? ''}M${from} ${top}H${to}V${bottom}H${from}`);
  });
  return [...outlines].map(([warps, d]) =>
    svg('path', { class: warps ? 'shade' : 'barred', d, '--share': warps / map.max_warps_per_sm }),
  );
}

/**
 * The first of `ends` that reaches `value`, or else the last.
 * @param {number[]} ends @param {number} value
 */
const stepOf = (ends, value) => Math.min(ends.filter((end) => end < value).length, ends.length - 1);

/** @param {Api.Launch} launch @param {Api.Heatmap} map @param {Edit} edit @param {Box} box @returns {Scene} */
function compose(launch, map, edit, box) {
  const [widest, tallest] = [Math.max(...map.threads), Math.max(...map.registers.to)];
  const x = (/** @type {number} */ at) =>
    Math.round(box.left + (at / widest) * (box.right - box.left));
  const y = (/** @type {number} */ at) =>
    Math.round(box.bottom - (at / tallest) * (box.bottom - box.top));
  const stops = map.registers.to.flatMap((registers, row) =>
    map.threads.map((threads, column) => ({
      from: x(map.threads[column - 1] ?? 0),
      to: x(threads),
      top: y(registers),
      bottom: y(map.registers.to[row - 1] ?? 0),
      get text() {
        return describe(map, row, column);
      },
      pick: () => edit({ threads, registers }),
    })),
  );
  const columns = map.threads.length;
  const start =
    stepOf(map.registers.to, launch.registers) * columns + stepOf(map.threads, launch.threads);
  const { from, to, top, bottom } = stops[start];
  const onMap = launch.threads <= widest && launch.registers <= tallest;
  const marks = [
    axes(
      box,
      tickValues(widest).map((tick) => ({ at: x(tick), label: number(tick, 0, false) })),
      tickValues(tallest).map((tick) => ({ at: y(tick), label: number(tick) })),
    ),
    shades(map, stops),
    onMap && svg('circle', { class: 'here', r: 5, cx: (from + to) / 2, cy: (top + bottom) / 2 }),
  ];
  return { marks, stops, start, columns };
}

function legend() {
  return html(
    'small',
    { class: 'legend' },
    html(
      'span',
      {},
      say('page.outcome.occupancy'),
      ' ',
      percent(0),
      html('i', { class: 'ramp' }),
      percent(1),
    ),
    html('span', {}, html('i', { class: 'barred' }), say('page.sweep.fails')),
    html('span', {}, html('i', { class: 'ring' }), say('page.heat.here')),
  );
}

/** @param {Edit} edit */
export function createHeatmap(edit) {
  const chart = createChart(say('page.heat.label'), 30);
  const caption = html('small');
  const element = html(
    'section',
    { class: 'card heat' },
    html('h2', {}, say('page.heat'), ' ', caption),
    html('small', {}, say('page.field.registers')),
    chart.element,
    html('small', { class: 'abscissa' }, say('page.field.threads')),
    legend(),
  );

  /** @param {Api.Analysis} analysis @param {Api.Heatmap} map */
  function show({ launch, gpu }, map) {
    patch(caption, say('page.heat.on', { name: gpu.name }));
    chart.show((box) => compose(launch, map, edit, box));
  }
  return { element, show };
}
