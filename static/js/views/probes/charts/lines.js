// Lines against a numeric x. Each has x values of its own, so any two runs can share the axes.
import { svg } from '../../../lib/dom.js';
import { say } from '../../../lib/sentences.js';
import { measurement, quantity } from '../../../lib/units.js';
import { axes } from '../../../parts/chart.js';
import { createScale, scaleAcross } from './scale.js';
import { painted, reading, valuesOf } from './traces.js';

const HEADROOM = 24;

/** @typedef {import('./scale.js').Scale} Scale */

/** @param {Api.Plot['bands'][number]} band @param {Box} box @param {Scale} x */
function drawBand({ label, from, to }, box, x) {
  const [left, right] = [Math.max(box.left, x.at(from) || 0), Math.min(box.right, x.at(to))];
  return (
    right >= left && [
      svg('path', { class: 'band', d: `M${left} ${box.top}H${right}V${box.bottom}H${left}` }),
      svg('text', { x: (left + right) / 2, y: box.top + 14 }, label),
    ]
  );
}

/**
 * Whether `trace` would vanish under `later`, as a measurement does under a model that fits it.
 * @param {Trace} trace @param {Trace} later @param {Scale} y
 */
function isCovered({ xs, values }, later, y) {
  const same = values.filter((value, n) => {
    const above = later.xs[n] === xs[n] ? later.values[n] : null;
    return value !== null && above !== null && Math.abs(y.at(value) - y.at(above)) < 2;
  });
  return same.length > values.length * 0.75;
}

/** @param {Trace} trace @param {Trace[]} later those drawn over it @param {Scale} x @param {Scale} y */
function drawTrace(trace, later, x, y) {
  const { xs, values, colour, other } = trace;
  const wide = later.some((next) => !next.other && isCovered(trace, next, y));
  const points = values.map((value, n) =>
    value === null ? '' : `${x.at(Number(xs[n]))} ${y.at(value)}`,
  );
  const d = points.map((point, n) => point && (points[n - 1] ? 'L' : 'M') + point).join('');
  const dots = points.map((point) => point && `M${point}h0`).join('');
  return svg(
    'g',
    { class: other ? 'other' : wide && 'wide', ...painted(colour) },
    svg('path', { class: 'line', d }),
    svg('path', { class: `line dots ${points.length > 40 ? 'dense' : ''}`, d: dots }),
  );
}

/**
 * A trace's value at `at`. One that was not measured there gives its nearest point, and says so.
 * @param {Trace} trace @param {number} at @param {Api.Plot} plot
 */
function readTrace({ label, xs, values }, at, plot) {
  const distance = (/** @type {number} */ n) => Math.abs(Number(xs[n]) - at);
  const n = xs.map((_, n) => n).reduce((best, n) => (distance(n) < distance(best) ? n : best), 0);
  if (typeof values[n] !== 'number') return [];
  const value = measurement(values[n], plot.y.unit);
  if (!distance(n)) return reading(label, value);
  return say('page.plot.near', { label, value, x: quantity(xs[n], plot.x.unit) });
}

/** @param {Api.Plot} plot @param {Trace[]} traces @returns {Drawing} */
export function drawLines(plot, traces) {
  const xs = [...new Set(traces.flatMap((trace) => trace.xs.map(Number)))].sort((a, b) => a - b);

  /** @param {Box} box */
  function compose(box) {
    const x = scaleAcross(plot.x, xs, box, xs[0]);
    const y = createScale(plot.y, valuesOf(traces), [box.bottom, box.top + HEADROOM], 6);
    const stops = xs.map((at) => ({
      from: x.at(at),
      to: x.at(at),
      get text() {
        const values = traces.flatMap((trace) => readTrace(trace, at, plot));
        return [reading(plot.x.label, quantity(at, plot.x.unit)), ...values];
      },
    }));
    const marks = [
      plot.bands.map((band) => drawBand(band, box, x)),
      axes(box, x.ticks, y.ticks),
      traces.map((trace, n) => drawTrace(trace, traces.slice(n + 1), x, y)),
    ];
    return { marks, stops, start: 0 };
  }
  return { height: 270, compose };
}
