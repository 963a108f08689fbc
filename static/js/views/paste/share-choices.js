// What can be saved of the pastes on show.
import { say } from '../../lib/sentences.js';
import { deviceName } from './device-values.js';

/** The daemon works these out again, and a long table would not fit a request with them. */
const DERIVED = ['result', 'best_block', 'largest_block', 'line'];

/** @param {Kernel} kernel */
const essentials = (kernel) =>
  Object.fromEntries(Object.entries(kernel).filter(([name]) => !DERIVED.includes(name)));

/** @param {Pasted[]} replies @returns {ShareChoice[]} */
export function shareChoices(replies) {
  const tables = replies.flatMap(({ kernels }, index) => {
    const key = index ? 'page.share.choice.second_kernels' : 'page.share.choice.kernels';
    const label = say(key, { n: kernels.length });
    return kernels.length ? { kind: 'kernels', label, content: () => kernels.map(essentials) } : [];
  });
  const devices = (replies[0]?.devices ?? []).map((device, index) => ({
    kind: 'device',
    label: say('page.device.numbered', { n: index + 1, name: deviceName(device) }),
    content: () => device,
  }));
  return [...tables, ...devices];
}
