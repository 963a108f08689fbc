// A run's figures and conditions, alone or beside those of another run.
import { html } from '../../lib/dom.js';
import { hasSentence, percent, say, time } from '../../lib/sentences.js';
import { measurement, quantity } from '../../lib/units.js';
import { key } from './charts/draw.js';
import { RUN_COLOURS } from './charts/traces.js';
import { nameOf } from './selection.js';

/** @type {Record<string, string>} */
const ENVIRONMENT_UNITS = { memory_bytes: 'bytes', sm_clock_mhz: 'mhz', memory_clock_mhz: 'mhz' };

/** A later release's unit goes by its name. @param {number | undefined} value @param {string} unit */
function figureText(value, unit) {
  const isKnown = value === undefined || unit === 'count' || hasSentence(`page.unit.${unit}`);
  return isKnown ? measurement(value, unit) : `${measurement(value)} ${unit}`;
}

/** @param {unknown} value */
const parameterText = (value) =>
  [value].flat().some((item) => typeof item === 'object') ? JSON.stringify(value) : quantity(value);

/**
 * A term that comes twice, such as a latency in cycles and in nanoseconds, is listed once.
 * @param {string} kind @param {string[][]} pairs
 */
function list(kind, pairs) {
  const entries = [...new Set(pairs.map(([term]) => term))].map((term) => {
    const values = pairs.filter((pair) => pair[0] === term).map((pair) => html('dd', {}, pair[1]));
    return html('div', {}, html('dt', {}, term), values);
  });
  return html('dl', { class: kind }, entries);
}

/** A size on the scale of shared memory is given to the byte as well. @param {Api.Run} run */
export function drawFigures({ figures, figure_labels }) {
  const pairs = (figure_labels ?? []).flatMap(({ name, label, unit }) => {
    const n = figures?.[name] ?? 0;
    const exact =
      unit === 'bytes' && n >= 2 ** 10 && n < 2 ** 20 ? [say('page.run.exact', { n })] : [];
    return [figureText(figures?.[name], unit), ...exact].map((text) => [label, text]);
  });
  return list('tiles', pairs);
}

/** @param {number} gap @param {(size: number) => string} format */
const signed = (gap, format) =>
  say(gap > 0 ? 'page.versus.more' : 'page.versus.less', { value: format(Math.abs(gap)) });

/**
 * How the other figure differs, as a share of this one; nothing if that would read as 0%.
 * @param {number} own @param {number} other
 */
export function change(own, other) {
  const share = (other - own) / Math.abs(own);
  return Number.isFinite(share) && Math.abs(share) >= 0.0005 && signed(share, percent);
}

/** @param {(number | undefined)[]} pair @param {string} unit */
function difference([own, other], unit) {
  if (typeof own !== 'number' || typeof other !== 'number') return '';
  const text =
    own === other ? say('page.versus.same') : signed(other - own, (n) => figureText(n, unit));
  return [html('span', {}, text), html('small', {}, unit !== 'percent' && change(own, other))];
}

/** @param {Api.Run[]} runs */
export function compareFigures(runs) {
  const labels = new Map(runs.flatMap((run) => run.figure_labels ?? []).map((l) => [l.name, l]));
  const heads = [
    say('page.versus.figure'),
    ...runs.map((run, side) => key(nameOf(run), RUN_COLOURS[side], side > 0)),
    say('page.versus.difference'),
  ];
  const rows = [...labels.values()].map(({ name, label, unit }) => {
    const pair = runs.map((run) => run.figures?.[name]);
    const cells = [...pair.map((value) => figureText(value, unit)), difference(pair, unit)];
    return html(
      'tr',
      {},
      html('th', { scope: 'row' }, label),
      cells.map((cell) => html('td', {}, cell)),
    );
  });
  return html(
    'table',
    {},
    html(
      'tr',
      {},
      heads.map((head) => html('th', { scope: 'col' }, head)),
    ),
    rows,
  );
}

/** @param {Api.Run} run */
export function drawConditions(run) {
  const facts = Object.entries(run.environment ?? {}).map(([name, value]) => {
    const term = `page.environment.${name}`;
    const isTime = name === 'measured_at' && typeof value === 'string';
    const text = isTime ? time(value) : quantity(value, ENVIRONMENT_UNITS[name]);
    return [hasSentence(term) ? say(term) : name, text];
  });
  const given = Object.entries(run.parameters)
    .filter(([, value]) => value !== null)
    .map(([name, value]) => [name, parameterText(value)]);
  return html(
    'section',
    { class: 'card stack' },
    html('h3', {}, say('page.run.environment'), html('small', {}, nameOf(run))),
    list('facts', facts),
    given.length > 0 && [html('h3', {}, say('page.probes.parameters')), list('facts', given)],
  );
}
