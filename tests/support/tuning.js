// A small tuning run: one kernel that was timed, and one that was not.
const row = (name, registers, spills, variant, recommended = false) => ({
  name,
  source: 'ptxas',
  launch: { gpu: 'sm_86', threads: 256, registers },
  spill_stores: spills,
  spill_loads: spills,
  variant: { register_cap: registers, defines: {}, ...variant },
  recommended,
});
const timed = (time_ratio) => ({ time_ratio, spread: 0.012, repeats: 5 });

export const APPLY = '__launch_bounds__(256, 3)';

export const timedRows = [
  row('blur', 96, 0, { register_cap: null, ...timed(1) }),
  row('blur', 80, 0, { ...timed(0.85), apply: APPLY }, true),
  row('blur', 64, 120, timed(1.4)),
  row('blur', 48, 400, { failure: 'too_slow', time_ratio: 9 }),
  row('blur', 96, 0, { register_cap: 40, failure: 'build', message: '<b>no room' }),
];

export const untimedRows = [
  row('scan', 72, 0, { register_cap: null }),
  row('scan', 64, 0, { defines: { TILE: '16' }, apply: '-DTILE=16 -maxrregcount=64' }, true),
];
