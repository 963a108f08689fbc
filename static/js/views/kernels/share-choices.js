// What can be saved of the pastes on show.
import { say } from '../../lib/sentences.js';
import { deviceName } from './device-values.js';
import { kernelInputs } from './requests.js';

/** @param {BuildDiff} diff @returns {ShareChoice} */
export const diffChoice = ({ input }) => ({ kind: 'diff', content: () => input });

/** @param {PasteResults} results @returns {ShareChoice[]} */
export function shareChoices({ first, second, diff }) {
  const tables = [first, second].flatMap((pasted, index) => {
    if (!pasted?.kernels.length) return [];
    const key = index ? 'page.share.choice.second_kernels' : 'page.share.choice.kernels';
    const isTuning = pasted.kernels.every(({ variant }) => variant);
    const label = say(isTuning ? 'page.share.choice.tuning' : key, { n: pasted.kernels.length });
    const { memory, copies } = pasted;
    const beside = memory?.length || copies?.length ? { memory, copies } : {};
    return { kind: 'kernels', label, content: () => kernelInputs(pasted), beside };
  });
  const devices = first.devices.map((device, index) => ({
    kind: 'device',
    label: say('page.device.numbered', { n: index + 1, name: deviceName(device) }),
    content: () => device,
  }));
  return [...(diff ? [diffChoice(diff)] : []), ...tables, ...devices];
}
