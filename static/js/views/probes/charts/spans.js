// Stretches of x in rows: blocks on their SMs, or arrays at their addresses.
import { svg } from '../../../lib/dom.js';
import { say } from '../../../lib/sentences.js';
import { measurement } from '../../../lib/units.js';
import { createScale, scaleAcross, verticalGridlines } from './scale.js';
import { painted, reading } from './traces.js';

const NAME = 20;
const NAMED_ROW = 42;

/** @param {Api.Plot} plot */
function spansOf({ spans }) {
  const rows = spans?.row.map((row, n) => {
    return { row, from: spans.from[n], to: spans.to[n], group: spans.group[n] };
  });
  return rows ?? [];
}

/** An address is exact. @param {number} value @param {string} unit */
const position = (value, unit) =>
  unit === 'bytes' ? say('page.run.exact', { n: value }) : measurement(value, unit);

/** @param {Api.Plot} plot @param {ReturnType<typeof spansOf>[number]} span */
function describe({ x, y, row_labels }, { row, from, to }) {
  const range = say('page.plot.range', { from: position(from, x.unit), to: position(to, x.unit) });
  return [
    row_labels?.[row] ?? say('page.plot.row', { label: y.label, n: row }),
    reading(x.label, range),
  ];
}

/** @param {Api.Plot} plot @param {Api.Plot[]} peers all that share its x axis @returns {Drawing} */
export function drawSpans(plot, peers) {
  const spans = spansOf(plot).sort((a, b) => a.row - b.row || a.from - b.from);
  const ends = peers.flatMap(spansOf).flatMap(({ from, to }) => [from, to]);
  const names = plot.row_labels;
  const count = Math.max(names?.length ?? 1, (spans.at(-1)?.row ?? 0) + 1);
  const inset = names ? NAME : 0;

  /** @param {Box} frame */
  function compose(frame) {
    const box = names ? { ...frame, left: 10 } : frame;
    const x = scaleAcross(plot.x, ends, box);
    const pitch = (box.bottom - box.top) / count;
    const y = createScale({ ...plot.y, scale: 'linear' }, [count], [box.top, box.bottom], 6);
    const height = (pitch - inset) * (pitch > 4 ? 0.85 : 1);
    const stops = spans.map((span) => {
      const top = y.at(span.row) + inset;
      const [from, to] = [x.at(span.from), x.at(span.to)];
      return { from, to, top, bottom: top + height, text: describe(plot, span) };
    });
    const bars = stops.map(({ from, to, top }, n) => {
      const width = Math.max(2, to - from - 1);
      return svg('rect', {
        class: 'bar',
        x: from,
        y: top,
        width,
        height,
        ...painted(spans[n].group),
      });
    });
    const labels =
      names?.map((name, row) => [
        svg('text', { class: 'name', x: box.left, y: y.at(row) + 14 }, name),
        svg('path', {
          class: 'band',
          d: `M${box.left} ${y.at(row) + inset}H${box.right}v${height}H${box.left}`,
        }),
      ]) ??
      y.ticks
        .filter(({ at }) => at < box.bottom - pitch / 2)
        .map(({ at, label }) =>
          svg('text', { x: box.left - 6, y: at + pitch / 2 + 4, 'text-anchor': 'end' }, label),
        );
    return { marks: [verticalGridlines(box, x.ticks), labels, bars], stops, start: 0 };
  }
  return { height: 32 + (names ? count * NAMED_ROW : Math.min(264, count * 24)), compose };
}
