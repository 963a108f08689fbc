// The lines of a plot and of the one laid over it, with their colours and names.
import { say } from '../../../lib/sentences.js';

/** Two colours that everyone can tell apart, for a lone line and its counterpart. */
export const RUN_COLOURS = [0, 2];
const LINE_COLOURS = [0, 2, 1, 4, 3, 5, 6, 7];

/** @param {number} colour */
export const painted = (colour) => ({ '--colour': `var(--c${Math.abs(colour) % 8})` });

/** @param {Api.Plot[]} plots the run's own, then any other @returns {Trace[]} */
export function tracesOf(plots) {
  const names = [...new Set(plots.flatMap(({ lines }) => lines.map(({ name }) => name)))];
  const traces = plots.flatMap((plot, side) =>
    plot.lines.map(({ name, label, values }) => ({
      rank: names.indexOf(name),
      label: side ? say('page.versus.line', { label }) : label,
      colour: names.length > 1 ? LINE_COLOURS[names.indexOf(name) % 8] : RUN_COLOURS[side],
      other: side > 0,
      xs: plot.x.values,
      values,
    })),
  );
  return traces.sort((a, b) => a.rank - b.rank);
}

/** @param {Trace[]} traces */
export const valuesOf = (traces) =>
  traces.flatMap(({ values }) => values).filter((value) => value !== null);

/** @param {string} label @param {string} value */
export const reading = (label, value) => say('page.plot.value', { label, value });
