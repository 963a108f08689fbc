// Axes for a plot: where a value lies, and which round values to label.
import { svg } from '../../../lib/dom.js';
import { number, size } from '../../../lib/sentences.js';

const TICK_WIDTH = 64;
/** Threads, warps and strides are read in powers of two. */
const COUNTED_UNITS = ['count', 'warps', 'blocks'];

/** @typedef {{at(value: number): number, ticks: Tick[]}} Scale */

/** @param {number} first @param {number} last @param {number} step */
function steps(first, last, step) {
  return Array.from(
    { length: Math.floor((last - first) / step + 1e-9) + 1 },
    (_, n) => first + n * step,
  );
}

/** @param {number} low @param {number} high @param {number} count @param {boolean} binary */
function linearTicks(low, high, count, binary) {
  const rough = (high - low) / count;
  const base = binary ? 2 : 10;
  const power = base ** Math.floor(Math.log(rough) / Math.log(base));
  const whole = high - low >= 1 && rough < 1;
  const step = whole ? 1 : power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  return steps(Math.ceil(low / step) * step, high, step);
}

/** @param {number} low @param {number} high @param {number} count @param {boolean} binary */
function logTicks(low, high, count, binary) {
  if (!binary && high / low < 100) {
    const decade = 10 ** Math.floor(Math.log10(low));
    const round = [1, 10, 100].flatMap((power) => [1, 2, 3, 5].map((n) => n * power * decade));
    return round.filter((value) => value >= low && value <= high);
  }
  const base = binary ? 2 : 10;
  const log = base === 2 ? Math.log2 : Math.log10;
  const [first, last] = [Math.ceil(log(low)), Math.floor(log(high))];
  return steps(first, last, Math.ceil((last - first) / count) || 1).map((power) => base ** power);
}

/**
 * Spreads `values` between two pixel positions, with about `count` ticks. A linear axis includes
 * `origin`.
 * @param {Api.Axis} axis @param {number[]} values @param {number[]} pixels @param {number} count
 * @returns {Scale}
 */
export function createScale({ scale, unit }, values, [start, end], count, origin = 0) {
  const log = scale === 'log' && values.length > 0 && values.every((value) => value > 0);
  const warp = log ? Math.log : Number;
  const low = values.reduce((a, b) => Math.min(a, b), log ? Infinity : origin);
  const largest = values.reduce((a, b) => Math.max(a, b), low);
  const high = largest > low ? largest : low + Math.max(1, low);
  const at = (/** @type {number} */ value) =>
    start + ((warp(value) - warp(low)) / (warp(high) - warp(low))) * (end - start);
  const binary = unit === 'bytes' || (COUNTED_UNITS.includes(unit) && high <= 1024);
  const ticks = (log ? logTicks : linearTicks)(low, high, count, binary);
  const label = unit === 'bytes' ? size : number;
  return { at, ticks: ticks.map((value) => ({ at: at(value), label: label(value) })) };
}

/** @param {Api.Axis} axis @param {number[]} values @param {Box} box */
export const scaleAcross = (axis, values, { left, right }, origin = 0) =>
  createScale(axis, values, [left, right], Math.max(2, (right - left) / TICK_WIDTH), origin);

/**
 * An x axis with a rule at each tick.
 * @param {Box} box @param {Tick[]} ticks
 */
export const verticalGridlines = (box, ticks) =>
  ticks.map(({ at, label }) => [
    svg('path', { class: 'rule', d: `M${at} ${box.top}V${box.bottom}` }),
    svg('text', { x: at, y: box.bottom + 17 }, label),
  ]);
