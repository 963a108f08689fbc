// One GPU's live readings: the latest figures, their last ten minutes, and who holds the memory.
import { html, patch } from '../../lib/dom.js';
import { say, time } from '../../lib/sentences.js';
import { quantity } from '../../lib/units.js';
import { meter } from '../../parts/widgets.js';
import { samplesOf } from './samples.js';
import { createTrend } from './trend.js';

/** @type {[Exclude<keyof Api.Reading, 'processes'>, string][]} */
const READINGS = [
  ['memory_used_bytes', 'bytes'],
  ['load_percent', 'percent'],
  ['memory_load_percent', 'percent'],
  ['sm_clock_mhz', 'mhz'],
  ['memory_clock_mhz', 'mhz'],
  ['temperature_celsius', 'celsius'],
  ['power_watts', 'watts'],
];

/** @param {Api.Reading} live */
function drawTiles(live) {
  /** @type {Record<string, number | null>} */
  const fullScale = { percent: 100, bytes: live.memory_total_bytes };
  return READINGS.map(([name, unit]) => {
    const [value, full] = [live[name], fullScale[unit]];
    const bar = value !== null && full ? meter(value / full) : null;
    return html(
      'div',
      {},
      html('dt', {}, say(`page.live.${name}`)),
      html('dd', {}, quantity(value, unit), bar),
    );
  });
}

/** @param {Api.Reading} live */
function drawProcesses({ processes }) {
  if (!processes) return html('small', {}, say('page.live.processes.unknown'));
  if (!processes.length) return html('small', {}, say('page.live.processes.none'));
  const headings = ['name', 'pid', 'memory'].map((column) =>
    html('th', { scope: 'col' }, say(`page.live.process.${column}`)),
  );
  const rows = [...processes]
    .sort((a, b) => (b.memory_used_bytes ?? -1) - (a.memory_used_bytes ?? -1))
    .map(({ name, pid, memory_used_bytes }) =>
      [quantity(name), String(pid), quantity(memory_used_bytes, 'bytes')].map((text) =>
        html('td', {}, text),
      ),
    );
  return html(
    'table',
    {},
    [headings, ...rows].map((cells) => html('tr', {}, cells)),
  );
}

/** @param {Api.Device} device */
export function createDashboard(device) {
  const status = html('p', { class: 'warning', role: 'status' });
  const tiles = html('dl', { class: 'tiles' });
  const processes = html('div', { class: 'processes' });
  const memory = createTrend('memory_used_bytes', 'bytes');
  const load = createTrend('load_percent', 'percent');
  const trends = html(
    'div',
    { class: 'trends' },
    memory.element,
    load.element,
    html('small', {}, say('page.live.gaps')),
  );
  const element = html('div', { class: 'dashboard' }, status, tiles, trends, processes);
  /** @type {{live: Api.Reading, at: number} | undefined} */
  let last;

  function drawTrends() {
    const samples = samplesOf(device);
    const total = last?.live.memory_total_bytes ?? device.memory_bytes;
    trends.hidden = !samples.length;
    memory.element.hidden = !total;
    if (total) memory.show(samples, total);
    load.show(samples, 100);
  }

  /** Leaves the last figures on show, marked as old. @param {string} reason */
  function showStale(reason) {
    const when = last && time(new Date(last.at).toISOString());
    patch(
      status,
      when ? say('page.live.stale', { time: when, reason }) : say('page.live.none', { reason }),
    );
    element.classList.add('stale');
    drawTrends();
  }

  /** @param {Api.Device} state */
  function show({ live, live_unavailable }) {
    if (!live) return showStale(live_unavailable?.message ?? '');
    last = { live, at: Date.now() - live.age_ms };
    patch(status);
    element.classList.remove('stale');
    patch(tiles, drawTiles(live));
    patch(processes, html('h3', {}, say('page.live.processes')), drawProcesses(live));
    drawTrends();
  }
  return { element, show, showStale };
}
