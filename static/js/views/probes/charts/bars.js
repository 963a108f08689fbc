// Bars lie on their side, under their names, so that a long name fits a narrow screen.
import { svg } from '../../../lib/dom.js';
import { measurement, quantity } from '../../../lib/units.js';
import { scaleAcross, verticalGridlines } from './scale.js';
import { painted, reading, valuesOf } from './traces.js';

const NAME = 20;
const BAR = 16;
const GAP = 8;
const VALUE_WIDTH = 66;

/** @param {Api.Plot} plot @param {Trace[]} traces @returns {Drawing} */
export function drawBars(plot, traces) {
  const rows = [...new Set(traces.flatMap(({ xs }) => xs))].map((name) => ({
    name: quantity(name, plot.x.unit),
    bars: traces.flatMap((trace) => {
      const value = trace.values[trace.xs.indexOf(name)] ?? null;
      return value === null ? [] : { ...trace, value, text: measurement(value, plot.y.unit) };
    }),
  }));
  const heights = rows.map(({ bars }) => NAME + bars.length * BAR + GAP);
  const above = (/** @type {number} */ row) => heights.slice(0, row).reduce((a, b) => a + b, 0);
  // Without a value below the least, the shortest bar on a logarithmic axis would have no length.
  const values = valuesOf(traces).flatMap((value) => [value, value / 4]);

  /** @param {Box} frame */
  function compose(frame) {
    const box = { ...frame, left: 6, right: frame.right - VALUE_WIDTH };
    const x = scaleAcross(plot.y, values, box);
    const marks = rows.map(({ name, bars }, row) => [
      svg('text', { class: 'name', x: box.left, y: box.top + above(row) + 14 }, name),
      bars.map(({ value, text, colour, other }, n) => {
        const y = box.top + above(row) + NAME + n * BAR;
        const width = Math.max(2, x.at(value) - box.left);
        const kind = other ? 'bar other' : 'bar';
        return [
          svg('rect', {
            class: kind,
            x: box.left,
            y,
            width,
            height: BAR - 3,
            rx: 3,
            ...painted(colour),
          }),
          svg('text', { class: 'value', x: box.left + width + 6, y: y + 11 }, text),
        ];
      }),
    ]);
    const stops = rows.map(({ name, bars }, row) => ({
      from: 0,
      to: frame.right,
      top: box.top + above(row),
      bottom: box.top + above(row + 1),
      text: [name, ...bars.map(({ label, text }) => reading(label, text))],
    }));
    const start = stops.length - 1;
    return {
      marks: [verticalGridlines(box, x.ticks), marks],
      stops: stops.reverse(),
      start,
      columns: 1,
    };
  }
  return { height: above(rows.length) + 32, compose };
}
