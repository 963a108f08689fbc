// The columns that a run adds to the table of kernels.
import { html } from '../../lib/dom.js';
import { percent, say } from '../../lib/sentences.js';
import { duration, isTimed, numberOrDash, smallNote } from './kernel-cells.js';

/** @param {Api.Kernel} kernel */
function timeCell({ time_share, gpu_time_ns }) {
  if (typeof time_share !== 'number') return duration(gpu_time_ns);
  const share = time_share > 0 && time_share < 0.001 ? `<${percent(0.001)}` : percent(time_share);
  return [html('strong', {}, share), smallNote(duration(gpu_time_ns))];
}

/** @param {Api.Kernel} kernel */
function gridCell({ launch: { grid, cluster } }) {
  const n = cluster ?? 1;
  return [numberOrDash(grid), smallNote(n > 1 && say('page.kernels.cluster', { n }))];
}

/** @param {Api.Kernel} kernel */
function wavesCell({ waves }) {
  const n = waves?.last_wave_fill ?? 1;
  return [
    numberOrDash(waves?.count ?? null),
    smallNote(n < 1 && say('page.kernels.last_wave', { n })),
  ];
}

/** @param {string} name @param {KernelColumn['value']} value @param {KernelColumn['cell']} cell @returns {KernelColumn} */
const column = (name, value, cell) => ({ name, value, cell, descending: true, isWanted: isTimed });

export const TIME_COLUMNS = [
  column('time', (kernel) => kernel.gpu_time_ns, timeCell),
  column(
    'launches',
    (kernel) => kernel.launches,
    (kernel) => numberOrDash(kernel.launches ?? null),
  ),
  column(
    'median',
    (kernel) => kernel.median_ns,
    (kernel) => duration(kernel.median_ns),
  ),
];

export const GRID_COLUMNS = [
  column('grid', (kernel) => kernel.launch.grid, gridCell),
  column('waves', (kernel) => kernel.waves?.count, wavesCell),
];
