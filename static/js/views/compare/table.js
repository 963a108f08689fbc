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
  const { failure, occupancy, needs_opt_in } = entry.result;
  const optIn = needs_opt_in && html('p', { class: 'warning' }, say('page.compare.opt_in'));
  if (failure) {
    const verdict = html('span', { class: 'error' }, say('page.compare.fails'));
    const reasons = [failure, ...failure.others];
    return html(
      'td',
      { colspan: columns.length, class: 'reason' },
      verdict,
      reasons.map(({ message }) => ` ${message}`),
      reasons.every(({ code }) => code !== 'opt_in_required') && optIn,
    );
  }
  return columns.map((name) => {
    const bar = name === 'occupancy' && html('span', { class: 'gauge' }, meter(occupancy));
    return html('td', {}, bar, RESULT_CELLS[name](entry), name === 'limit' && optIn);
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
          // An SM count that was entered describes the launch's own GPU alone.
          entries.map((entry, index) =>
            row(entry, columns, index ? { ...launch, sm_count: null } : launch),
          ),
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
