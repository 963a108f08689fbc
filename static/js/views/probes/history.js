// The runs of the chosen probe (on the profile, every run), each to open or to lay over the one on show.
import { link } from '../../lib/address.js';
import { fill, html } from '../../lib/dom.js';
import { addressOf, followRun, hasResults, isActive } from '../../lib/runs.js';
import { say, time } from '../../lib/sentences.js';
import { createPagedList } from '../../parts/paged-list.js';
import { filterOf, gpuOf } from './selection.js';

const POLL_MS = 1000;

/** @param {Api.Run} run */
function mark({ source, status, conclusive, figures }) {
  const n = figures?.probes_failed;
  return [
    source === 'imported' && html('span', { class: 'badge' }, say('page.source.imported')),
    n
      ? html('small', { class: 'error' }, say('page.run.parts_failed', { n }))
      : conclusive === false
        ? html('small', { class: 'warning' }, say('page.probes.inconclusive'))
        : html('small', { class: status === 'failed' && 'error' }, say(`page.status.${status}`)),
  ];
}

export function createHistory() {
  /** @type {(string | number | undefined)[]} */
  let shown = [];
  /** @type {Api.Probe[]} */
  let known = [];

  /** @param {Api.Run} run */
  function entry(run) {
    const { id, probe, created_at } = run;
    const title = known.find(({ name }) => name === probe)?.title ?? probe;
    const open = link(
      addressOf(run),
      { 'aria-current': String(shown.includes(id)) },
      html('span', {}, say('page.run.heading', { id, time: time(created_at) })),
      html(
        'small',
        { class: 'subject' },
        `${probe === 'all' ? say('page.probes.run_all') : title} · ${gpuOf(run)}`,
      ),
      mark(run),
    );
    const label = say('page.versus.pick.label', { id });
    const comparable = hasResults(run) && !shown.includes(id);
    return [
      open,
      comparable &&
        link({ versus: id }, { class: 'pick', 'aria-label': label }, say('page.versus.pick')),
    ];
  }

  /** A run under way is followed for as long as it is listed. @param {Api.Run} run */
  function row(run) {
    const element = html('div', {}, entry(run));
    /** @param {Api.Run} state */
    const redraw = (state) => state.status !== run.status && fill(element, entry((run = state)));
    const lost = () =>
      fill(element.querySelector('a > :last-child') ?? element, say('page.unreachable'));
    if (isActive(run))
      setTimeout(() => followRun(run, () => element.isConnected, redraw, POLL_MS).catch(lost));
    return element;
  }

  const list = createPagedList('runs', row, () => html('small', {}, say('page.probes.no_runs')));

  /** @param {Api.Probe[]} probes @param {string} probe @param {RunSelection} selection */
  function show(probes, probe, { run, parts }) {
    known = probes;
    shown = [run?.id, ...parts.map(({ id }) => id)];
    list.load(filterOf(probes, probe));
  }

  const title = html('h2', {}, say('page.probes.history'));
  return { element: html('section', { class: 'card history' }, title, list.element), show };
}
