// One launch, with a row for each GPU.
import { link } from '../../lib/address.js';
import { html, patch } from '../../lib/dom.js';
import { say } from '../../lib/sentences.js';
import { asChanges } from '../../parts/launch/fields.js';
import { RESULT_CELLS } from '../../parts/launch/result-cells.js';
import { meter } from '../../parts/widgets.js';
import { chosenGpus } from './chooser.js';

/** @param {Api.ComparedGpu[]} results */
function summary(results) {
  const n = results.length;
  const fails = results.filter(({ result }) => result.failure).length;
  const kind = fails === n ? 'none' : fails ? 'some' : n === 1 ? 'one' : 'all';
  return say(`page.compare.${kind}`, { n, fails, runs: n - fails });
}

/** @param {Api.ComparedGpu} entry @param {string[]} columns */
function cells(entry, columns) {
  const { failure, occupancy } = entry.result;
  if (failure) {
    const verdict = html('span', { class: 'error' }, say('page.compare.fails'));
    return html('td', { colspan: columns.length, class: 'reason' }, verdict, ' ', failure.message);
  }
  return columns.map((name) => {
    const bar = name === 'occupancy' && html('span', { class: 'gauge' }, meter(occupancy));
    return html('td', {}, bar, RESULT_CELLS[name](entry));
  });
}

/** @param {Api.ComparedGpu} entry @param {string[]} columns @param {Changes} launch */
function row(entry, columns, launch) {
  const target = { ...launch, ...asChanges({ gpu: entry.gpu }), view: null };
  const name = [link(target, {}, entry.name), ' ', html('small', {}, entry.family)];
  return html('tr', {}, html('th', { scope: 'row' }, name), cells(entry, columns));
}

/**
 * The launch's own GPU stays first; architectures follow newest first, and chosen GPUs as chosen.
 * @param {Api.ComparedGpu[]} results
 */
function ordered([own, ...others]) {
  const rest = others.filter(({ gpu }) => gpu !== own.gpu);
  return [own, ...(chosenGpus().length ? rest : rest.reverse())];
}

/** @param {() => Changes} texts gives the present launch @param {HTMLElement} chooser */
export function createTable(texts, chooser) {
  const title = html('h2', { role: 'status' });
  const body = html('div');
  const help = html('small', {}, say('page.compare.help'));

  /** @param {Api.ComparedGpu[]} results */
  function show(results) {
    const entries = ordered(results);
    const hasWaves = entries.some(({ waves }) => waves?.count);
    const columns = Object.keys(RESULT_CELLS).filter((name) => name !== 'waves' || hasWaves);
    const heads = ['page.field.gpu', ...columns.map((name) => `page.outcome.${name}`)];
    const launch = texts();
    patch(title, summary(entries));
    patch(
      body,
      html(
        'table',
        {},
        html(
          'thead',
          {},
          html(
            'tr',
            {},
            heads.map((key) => html('th', {}, say(key))),
          ),
        ),
        html(
          'tbody',
          {},
          entries.map((entry) => row(entry, columns, launch)),
        ),
      ),
    );
  }

  /** @param {string} message */
  function showError(message) {
    patch(title, say('page.refused'));
    patch(body, html('p', { class: 'error', role: 'alert' }, message));
  }
  const element = html('section', { class: 'card stack comparison' }, title, chooser, body, help);
  return { element, show, showError };
}
