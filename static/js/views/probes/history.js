// The runs of the chosen probe, each to open or to lay over the one on show.
import { link } from '../../lib/address.js';
import { html } from '../../lib/dom.js';
import { say, time } from '../../lib/sentences.js';
import { createPagedList } from '../../parts/paged-list.js';

/** @param {Api.Run} run */
function mark({ source, status }) {
  if (source === 'imported') return html('span', { class: 'badge' }, say('page.source.imported'));
  return html('small', { class: status === 'failed' && 'error' }, say(`page.status.${status}`));
}

export function createHistory() {
  /** @type {(string | number | undefined)[]} */
  let shown = [];

  /** @param {Api.Run} run */
  function row(run) {
    const { id, probe, status, created_at } = run;
    const open = link(
      { probe: probe === 'all' ? null : probe, run: id },
      { 'aria-current': String(shown.includes(id)) },
      html('span', {}, say('page.run.heading', { id, time: time(created_at) })),
      mark(run),
    );
    const label = say('page.versus.pick.label', { id });
    const comparable = status === 'done' && !shown.includes(id);
    return [
      open,
      comparable &&
        link({ versus: id }, { class: 'pick', 'aria-label': label }, say('page.versus.pick')),
    ];
  }

  const list = createPagedList('runs', row, () => html('small', {}, say('page.probes.no_runs')));

  /** @param {Record<string, string>} filter @param {RunSelection} selection */
  function show(filter, { run, parts }) {
    shown = [run?.id, ...parts.map(({ id }) => id)];
    list.load(filter);
  }

  const title = html('h2', {}, say('page.probes.history'));
  return { element: html('section', { class: 'card history' }, title, list.element), show };
}
