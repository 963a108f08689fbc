// Pairs the kernels of two logs by readable name and architecture, and says what became of each.
import { spillsOf, occupancyOf } from './kernel-cells.js';

/** The kinds of change, in the order shown. */
export const KINDS = ['lost', 'spills', 'gained', 'changed', 'added', 'removed'];

/** @param {Kernel} kernel */
const identity = ({ display_name, launch }) => JSON.stringify([display_name, launch.gpu]);

/** @param {Kernel} kernel */
function footprint(kernel) {
  const { registers, static_shared, dynamic_shared, barriers, threads } = kernel.launch;
  const sizes = [registers, static_shared, dynamic_shared, barriers, threads];
  return identity(kernel) + sizes.join();
}

/** @param {Kernel} kernel */
const everything = (kernel) => [footprint(kernel), spillsOf(kernel), kernel.stack_bytes].join();

/**
 * Kernels with one key pair off in the order of their logs.
 * @param {{before: Kernel[], after: Kernel[]}} logs @param {(kernel: Kernel) => string} keyOf
 */
function pairOff({ before, after }, keyOf) {
  /** @type {Map<string, Kernel[]>} */
  const waiting = new Map();
  for (const kernel of [...before].reverse()) {
    const key = keyOf(kernel);
    if (!waiting.get(key)?.push(kernel)) waiting.set(key, [kernel]);
  }
  /** @type {Map<Kernel, Kernel>} */
  const pairs = new Map();
  for (const kernel of after) {
    const earlier = waiting.get(keyOf(kernel))?.pop();
    if (earlier) pairs.set(kernel, earlier);
  }
  const taken = new Set(pairs.values());
  return {
    pairs,
    before: before.filter((kernel) => !taken.has(kernel)),
    after: after.filter((kernel) => !pairs.has(kernel)),
  };
}

/** @param {{before?: Kernel, after?: Kernel}} change */
export function occupancyGain({ before, after }) {
  const [old, now] = [before, after].map((kernel) => kernel && occupancyOf(kernel));
  return old && now ? now.occupancy - old.occupancy : 0;
}

/**
 * A figure that only one log gives, as with ptxas against cuobjdump, is no change.
 * @param {Kernel} before @param {Kernel} after
 */
function kindOf(before, after) {
  const gain = occupancyGain({ before, after });
  const [spilled, stacked] = [spillsOf, (/** @type {Kernel} */ kernel) => kernel.stack_bytes].map(
    (figure) => (figure(after) ?? NaN) - (figure(before) ?? NaN),
  );
  if (gain < 0) return 'lost';
  if (spilled > 0) return 'spills';
  if (gain > 0) return 'gained';
  return spilled || stacked || footprint(before) !== footprint(after) ? 'changed' : 'same';
}

/**
 * Where a name repeats, the kernels that did not change find each other first.
 * @param {Kernel[]} before @param {Kernel[]} after
 */
export function compareLogs(before, after) {
  const equal = pairOff({ before, after }, everything);
  const rest = pairOff(equal, identity);
  /** @type {KernelChange[]} */
  const all = [
    ...[...rest.pairs].map(([kernel, old]) => {
      return { kind: kindOf(old, kernel), kernel, before: old, after: kernel };
    }),
    ...rest.after.map((kernel) => ({ kind: 'added', kernel, after: kernel })),
    ...rest.before.map((kernel) => ({ kind: 'removed', kernel, before: kernel })),
  ];
  const changes = all.filter(({ kind }) => kind !== 'same');
  changes.sort(
    (a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) || occupancyGain(a) - occupancyGain(b),
  );
  return { changes, unchanged: equal.pairs.size + all.length - changes.length };
}
