// A chart of one reading over the last ten minutes. Time without readings is shaded, not bridged.
import { html, svg } from '../../lib/dom.js';
import { language, say } from '../../lib/sentences.js';
import { quantity } from '../../lib/units.js';
import { axes, createChart } from '../../parts/chart.js';
import { GAP_MS, WINDOW_MS } from './samples.js';

/** @typedef {{at: number, value: number}} Point */

const LABEL_WIDTH = 58;
const HOLD_MS = 5000;
const MINUTES_AGO = [10, 5, 0];
const clock = new Intl.DateTimeFormat(language, { timeStyle: 'medium' });

/** The unbroken stretches of known values. @param {{at: number, value: number | null}[]} points */
function stretchesOf(points) {
  /** @type {Point[][]} */
  const stretches = [];
  let previous = -Infinity;
  for (const { at, value } of points) {
    if (value !== null && at - previous > GAP_MS) stretches.push([]);
    if (value !== null) stretches.at(-1)?.push({ at, value });
    previous = value === null ? -Infinity : at;
  }
  return stretches;
}

/** The times before, between and after the stretches. @param {Point[][]} stretches @param {number} now */
function gapsOf(stretches, now) {
  const starts = [now - WINDOW_MS, ...stretches.map((points) => points[points.length - 1].at)];
  return starts
    .map((from, index) => ({ from, to: stretches[index]?.[0].at ?? now }))
    .filter(({ from, to }, index) => to - from > GAP_MS || (index > 0 && index < stretches.length));
}

/** @param {Box} box @param {Point[][]} stretches @param {number} full @param {string} unit @param {number} now @returns {Scene} */
function compose(box, stretches, full, unit, now) {
  const x = (/** @type {number} */ at) =>
    box.right - ((now - at) / WINDOW_MS) * (box.right - box.left);
  const y = (/** @type {number} */ value) => box.bottom - (value / full) * (box.bottom - box.top);
  const gaps = gapsOf(stretches, now).map(({ from, to }) => ({
    from: x(from),
    to: x(to),
    text: [say('page.live.gap', { from: clock.format(from), to: clock.format(to) })],
  }));
  const readings = stretches.flat().map(({ at, value }) => ({
    from: x(at),
    to: x(at),
    text: [quantity(value, unit), clock.format(at)],
  }));
  const marks = [
    gaps.map(({ from, to }) =>
      svg('path', { class: 'gap', d: `M${from} ${box.top}H${to}V${box.bottom}H${from}z` }),
    ),
    axes(
      box,
      MINUTES_AGO.map((n) => ({
        at: x(now - n * 60_000),
        label: say(n ? 'page.live.ago' : 'page.live.now', { n }),
      })),
      [0, full / 2, full].map((value) => ({ at: y(value), label: quantity(value, unit) })),
    ),
    // "h0" makes a dot of a reading that stands alone.
    stretches.map((points) =>
      svg('path', {
        class: 'line',
        d: `M${points.map(({ at, value }) => [x(at), y(value)]).join('L')}h0`,
      }),
    ),
  ];
  const stops = [...gaps, ...readings].sort((a, b) => a.from - b.from || a.to - b.to);
  return { marks, stops, start: stops.length - 1 };
}

/** @param {'memory_used_bytes' | 'load_percent'} name @param {string} unit */
export function createTrend(name, unit) {
  const title = say(`page.live.${name}`);
  const chart = createChart(title, LABEL_WIDTH);
  const element = html('div', { class: 'trend' }, html('h3', {}, title), chart.element);
  let heldUntil = 0;
  // A repaint would take the cursor from the reading that it is on, so it waits a moment.
  for (const type of ['pointermove', 'keydown'])
    chart.element.addEventListener(type, () => (heldUntil = performance.now() + HOLD_MS));

  /** @param {import('./samples.js').Sample[]} samples @param {number} full the top of the scale */
  function show(samples, full) {
    if (performance.now() < heldUntil) return;
    const now = Date.now();
    const recent = samples.filter(({ at }) => at > now - WINDOW_MS);
    const stretches = stretchesOf(recent.map((sample) => ({ at: sample.at, value: sample[name] })));
    chart.show((box) => compose(box, stretches, full, unit, now));
  }
  return { element, show };
}
