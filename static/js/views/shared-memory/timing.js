// "Time it on this GPU": a bank-conflicts run of the pattern on show.
import { query } from '../../lib/address.js';
import { html } from '../../lib/dom.js';
import { say } from '../../lib/sentences.js';
import { measurement, quantity } from '../../lib/units.js';
import { createGpuCheck, noGpuLink, runLink } from '../../parts/gpu-check.js';
import { knownHost, usableOf } from '../../parts/host.js';

/** @type {import('../../parts/gpu-check.js').Answer} */
function answer(run, figures) {
  if (!('pattern_cycles' in figures)) return runLink(run, 'warning', run.verdict ?? '');
  const cycles = measurement(figures.pattern_cycles, 'cycles');
  const clear = measurement(figures.pattern_clear_cycles, 'cycles');
  const name = quantity(run.environment?.gpu);
  return [
    runLink(
      run,
      run.conclusive ? '' : 'warning',
      say('page.shared_memory.timed', { cycles, clear }),
    ),
    html('p', {}, run.conclusive ? say('page.shared_memory.timed.on', { name }) : run.verdict),
  ];
}

/** The index of the chosen GPU if it is in this host, or else of the first that is. */
export async function timedDevice() {
  const usable = usableOf((await knownHost()).devices);
  return (usable.find(({ index }) => query().get('gpu') === `device:${index}`) ?? usable.at(0))
    ?.index;
}

export function createTiming() {
  const { element, offer, refuse } = createGpuCheck(say('page.shared_memory.time'));
  let shown = '';

  /** @param {Record<string, string>} parameters */
  async function show(parameters) {
    const device = await timedDevice();
    const request = { probe: 'bank-conflicts', device, parameters };
    if (shown === JSON.stringify(request)) return;
    shown = JSON.stringify(request);
    if (device !== undefined && parameters.index) offer(request, answer);
    else refuse(device === undefined && noGpuLink());
  }
  return { element, show };
}
