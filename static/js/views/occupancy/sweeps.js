// Occupancy against one input at a time, drawn from the daemon's exact steps.
import { html, patch, svg } from '../../lib/dom.js';
import { number, percent, say } from '../../lib/sentences.js';
import { axes, createChart, tickValues } from '../../parts/chart.js';

/**
 * Reaches `total` bytes a block by changing the dynamic part, if that is enough.
 * @param {number} total @param {Api.Launch} launch @returns {Changes}
 */
function sharedChanges(total, { static_shared, shared_per_thread, threads }) {
  const dynamic = total - static_shared;
  const scaled = shared_per_thread * threads;
  if (dynamic >= scaled) return { dynamic_shared: dynamic - scaled || null };
  if (dynamic >= 0) return { dynamic_shared: dynamic || null, shared_per_thread: null };
  return { static_shared: total, dynamic_shared: null, shared_per_thread: null };
}

/** @typedef {keyof Api.Analysis['sweeps']} SweepName */

/** @type {Record<SweepName, {unit: number, value(analysis: Api.Analysis): number, changes(value: number, launch: Api.Launch): Changes}>} */
const SWEEPS = {
  threads: { unit: 1, value: ({ launch }) => launch.threads, changes: (threads) => ({ threads }) },
  registers: {
    unit: 1,
    value: ({ launch }) => launch.registers,
    changes: (registers) => ({ registers }),
  },
  shared: {
    unit: 1024,
    value: ({ allocation }) => allocation.shared_requested,
    changes: sharedChanges,
  },
};

/** @param {string} name @param {Api.Sweep} sweep @param {number} step */
function span(name, sweep, step) {
  const [from, to] = [sweep.from[step], sweep.to[step]];
  return say(`page.sweep.${name}.span`, {
    span: from === to ? from : say('page.sweep.span', { from, to }),
  });
}

/**
 * @param {SweepName} name @param {Api.Analysis} analysis @param {Edit} edit
 * @param {Box} box @returns {Scene}
 */
function compose(name, analysis, edit, box) {
  const { unit, value, changes } = SWEEPS[name];
  const sweep = analysis.sweeps[name];
  const end = Math.max(...sweep.to);
  const levels = sweep.warps_per_sm.map((warps) => warps / analysis.result.max_warps_per_sm);
  const x = (/** @type {number} */ at) =>
    box.left + (Math.min(at, end) / end) * (box.right - box.left);
  const y = (/** @type {number} */ level) => box.bottom - level * (box.bottom - box.top);
  const stops = sweep.to.map((to, step) => {
    const n = sweep.blocks_per_sm[step];
    const pick = () => edit(changes(to, analysis.launch));
    return {
      from: x(sweep.to[step - 1] ?? 0),
      to: x(to),
      get text() {
        return [
          say(n ? 'page.sweep.blocks' : 'page.sweep.fails', { n, occupancy: levels[step] }),
          span(name, sweep, step),
          say('page.sweep.try', { to }),
        ];
      },
      pick,
    };
  });
  const d = `M${box.left} ${y(levels[0])}${stops.map(({ to }, step) => `V${y(levels[step])}H${to}`).join('')}`;
  const failing = stops.filter((_, step) => !levels[step]);
  const marks = [
    failing.map(({ from, to }) =>
      svg('path', { class: 'failing', d: `M${from} ${box.top}H${to}V${box.bottom}H${from}` }),
    ),
    axes(
      box,
      tickValues(end / unit).map((tick) => ({ at: x(tick * unit), label: number(tick, 0, false) })),
      [0, 0.25, 0.5, 0.75, 1].map((level) => ({
        at: y(level),
        label: level % 0.5 ? '' : percent(level),
      })),
    ),
    svg('path', { class: 'area', d: `${d}V${box.bottom}H${box.left}` }),
    svg('path', { class: 'line', d }),
    svg('circle', {
      class: 'here',
      r: 5,
      cx: x(value(analysis)),
      cy: y(analysis.result.occupancy),
    }),
  ];
  const step = sweep.to.findIndex((to) => to >= value(analysis));
  return { marks, stops, start: step < 0 ? stops.length - 1 : step };
}

/** @param {Edit} edit @returns {Panel[]} */
export function createSweeps(edit) {
  return /** @type {SweepName[]} */ (Object.keys(SWEEPS)).map((name) => {
    const { value } = SWEEPS[name];
    const title = say(`page.sweep.${name}`);
    const chart = createChart(say('page.sweep.label', { title }), 38);
    const caption = html('small');
    return {
      element: html(
        'section',
        { class: `card sweep ${name}` },
        html('h2', {}, title),
        chart.element,
        caption,
      ),
      show(analysis) {
        const sweep = analysis.sweeps[name];
        const step = sweep.to.findIndex((to) => to >= value(analysis));
        patch(
          caption,
          step < 0
            ? say('page.sweep.beyond')
            : say('page.sweep.here', { span: span(name, sweep, step) }),
        );
        chart.show((box) => compose(name, analysis, edit, box));
      },
    };
  });
}
