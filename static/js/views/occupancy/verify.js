// "Verify on this GPU": a residency run of the launch on show.
import { html } from '../../lib/dom.js';
import { say } from '../../lib/sentences.js';
import { createGpuCheck, noGpuLink, runLink } from '../../parts/gpu-check.js';
import { usableOf } from '../../parts/host.js';
import { button } from '../../parts/widgets.js';

/** @param {number} blocks the page's answer @returns {import('../../parts/gpu-check.js').Answer} */
const against = (blocks) => (run, figures) => {
  if (run.conclusive && figures.measured === blocks)
    return runLink(run, 'good', say('page.verify.same', figures));
  return [runLink(run, 'warning', say('page.verify.differs', figures)), html('p', {}, run.verdict)];
};

/** @param {Api.Launch} launch @param {Api.Device} device */
function residencyOf(launch, device) {
  const given = Object.entries(launch).filter(([name, value]) => name !== 'gpu' && value !== null);
  return { probe: 'residency', device: device.index, parameters: Object.fromEntries(given) };
}

/** @param {Edit} edit */
export function createVerify(edit) {
  const { element, forget, offer, refuse } = createGpuCheck(say('page.verify'));

  /** @param {Api.Device} device */
  const switchTo = ({ index, name }) =>
    button(say('page.verify.switch', { name }), () => edit({ gpu: `device:${index}` }), 'plain');

  /**
   * Only a GPU of the same compute capability can check an answer.
   * @param {Api.Analysis} analysis @param {Api.Host} host
   */
  function show({ launch, gpu, result }, host) {
    const usable = usableOf(host.devices);
    const device =
      usable.find(({ index }) => launch.gpu === `device:${index}`) ??
      usable.find(({ compute_capability }) => compute_capability === gpu.compute_capability);
    if (device) offer(residencyOf(launch, device), against(result.blocks_per_sm));
    else refuse(usable.length ? switchTo(usable[0]) : noGpuLink());
  }

  return { element, forget, show };
}
