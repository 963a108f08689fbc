// "Time it on this GPU" for accesses: a bank-conflicts run of each, as written and after each fix.
import { api } from '../../lib/api.js';
import { fill, html } from '../../lib/dom.js';
import { followRun, isActive } from '../../lib/runs.js';
import { say } from '../../lib/sentences.js';
import { measurement } from '../../lib/units.js';
import { isReadOnly } from '../../parts/access.js';
import { noGpuLink, runLink } from '../../parts/gpu-check.js';
import { button, messageOf } from '../../parts/widgets.js';
import { fixTitle } from './fixes.js';
import { timedDevice } from './timing.js';

/** @param {Api.Run | undefined} run @returns {Child} */
function drawRun(run) {
  if (!run) return '…';
  if (isActive(run)) return say(`page.status.${run.status}`);
  const cycles = run.figures?.pattern_cycles;
  if (typeof cycles !== 'number')
    return runLink(
      run,
      'error',
      run.error?.message ?? run.verdict ?? say(`page.status.${run.status}`),
    );
  const time = measurement(cycles, 'cycles');
  return run.conclusive
    ? runLink(run, '', time)
    : runLink(run, 'warning', say('page.shared_memory.doubtful', { time }));
}

/** @param {Api.Conflicts} reply @param {Map<string, Api.Run>} runs by their parameters */
function drawTimes({ accesses, fixes }, runs) {
  const titles = ['', say('page.shared_memory.written'), ...fixes.map(fixTitle)];
  /** @param {Api.ConflictAccess} access */
  const cell = ({ probe }) =>
    html(
      'td',
      {},
      probe ? drawRun(runs.get(JSON.stringify(probe))) : say('page.shared_memory.untimed'),
    );
  const rows = accesses.map((access, index) =>
    html(
      'tr',
      {},
      html('th', { scope: 'row' }, html('code', {}, access.at)),
      [access, ...fixes.map((fix) => fix.accesses[index])].map(cell),
    ),
  );
  const head = titles.map((title) => html(title ? 'th' : 'td', { scope: !!title && 'col' }, title));
  return html('table', { class: 'times' }, html('tr', {}, head), rows);
}

export function createAccessTiming() {
  const start = button(say('page.shared_memory.time'), () => void measure());
  const status = html('div', { role: 'status' });
  /** @type {{key: string, device?: number, reply?: Api.Conflicts, probes: string[]}} */
  let offered = { key: '', probes: [] };

  async function measure() {
    const mine = offered;
    const { device, reply, probes } = mine;
    if (!reply || start.ariaDisabled === 'true') return;
    const wanted = () => offered === mine;
    /** @type {Map<string, Api.Run>} */
    const runs = new Map();
    start.ariaDisabled = 'true';
    fill(status, drawTimes(reply, runs));
    try {
      for (const probe of probes) {
        if (!wanted()) return;
        const request = { probe: 'bank-conflicts', device, parameters: JSON.parse(probe) };
        await followRun(await api('runs', { wait: '2' }, request), wanted, (run) =>
          fill(status, drawTimes(reply, runs.set(probe, run))),
        );
      }
    } catch (error) {
      if (wanted()) status.append(html('p', { class: 'error' }, messageOf(error)));
    }
    if (wanted()) start.ariaDisabled = 'false';
  }

  /** Times last only as long as the accesses that they are of. @param {Api.Conflicts} [reply] */
  async function show(reply) {
    const device = await timedDevice();
    const all = reply ? [reply, ...reply.fixes].flatMap(({ accesses }) => accesses) : [];
    const key = JSON.stringify([device, isReadOnly(), all.map(({ at, probe }) => [at, probe])]);
    if (key === offered.key) return;
    const probes = new Set(all.flatMap(({ probe }) => (probe ? [JSON.stringify(probe)] : [])));
    offered = { key, device, reply, probes: [...probes] };
    const obstacle = isReadOnly() ? say('page.read_only') : device === undefined && noGpuLink();
    start.ariaDisabled = String(Boolean(obstacle) || !probes.size);
    fill(status, obstacle && html('small', {}, obstacle));
  }
  return { element: html('div', { class: 'verify' }, start, status), show };
}
