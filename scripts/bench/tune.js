// An untimed sweep, against the compiler alone making the same builds on the same cores.
import { execFile, execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { build, root } from '../../tests/support/paths.js';
import { alternate } from './support.js';

const TARGET = 1.2;
const run = promisify(execFile);
const NVCC = execFileSync(join(root, 'scripts/find-nvcc.sh'), { encoding: 'utf8' }).trim();

const SOURCE = `
template <int N> __global__ void churn(float *p, int rounds) {
  float a[N];
#pragma unroll
  for (int i = 0; i < N; i++) a[i] = p[i * 77 + threadIdx.x];
  while (rounds--)
#pragma unroll
    for (int i = 0; i < N; i++) a[i] = a[i] * a[(i + 1) % N] + 1;
#pragma unroll
  for (int i = 0; i < N; i++) p[i * 77 + threadIdx.x] = a[i];
}
${[24, 40, 56, 72, 88, 120].map((n) => `template __global__ void churn<${n}>(float *, int);`).join('\n')}
`;

/** @param {() => Promise<unknown>} work */
async function seconds(work) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** @param {string} cwd */
async function measure(cwd) {
  const words = ['tune', 'k.cu', '--gpu', 'sm_90', '--threads', '256', '--format', 'json'];
  /** @param {string} nvcc */
  const tune = (nvcc) =>
    run(join(build, 'warpfit'), words, { cwd, env: { ...process.env, NVCC: nvcc } });

  // One sweep through a wrapper tells which builds there are. The peer replays them under make.
  fs.writeFileSync(join(cwd, 'k.cu'), SOURCE);
  fs.writeFileSync(
    join(cwd, 'nvcc'),
    `#!/bin/sh\necho "$*" | sed "s|$TMPDIR/||g" >>calls; cp "$TMPDIR"/*.h . 2>/dev/null\nexec ${NVCC} "$@"`,
    { mode: 0o755 },
  );
  await tune(join(cwd, 'nvcc'));
  const calls = fs.readFileSync(join(cwd, 'calls'), 'utf8').trim().split('\n');
  const outputs = calls.map((call) => /-o (\S+)/.exec(call)?.[1]);
  const rules = calls.map((call, i) => `${outputs[i]}: ${call.split(' ')[0]}\n\t${NVCC} ${call}\n`);
  fs.writeFileSync(join(cwd, 'Makefile'), `all: ${outputs.join(' ')}\n${rules.join('')}`);

  const env = { ...process.env, MAKEFLAGS: '' };
  const [ours, theirs] = await alternate(
    () => seconds(() => tune(NVCC)),
    () => seconds(() => run('make', ['-sB', `-j${os.availableParallelism()}`], { cwd, env })),
  );
  const isMet = ours / theirs <= TARGET;
  console.log(
    `tune, ${calls.length} calls of nvcc: ${ours.toFixed(2)} s, under make ${theirs.toFixed(2)} s; ` +
      `ratio ${(ours / theirs).toFixed(2)}, target at most ${TARGET}: ${isMet ? 'met' : 'MISSED'}`,
  );
  if (!isMet) process.exitCode = 1;
}

if (NVCC) {
  const folder = fs.mkdtempSync(join(os.tmpdir(), 'warpfit-bench-'));
  await measure(folder).finally(() => fs.rmSync(folder, { recursive: true }));
} else {
  console.log('tune: skipped, since there is no CUDA toolkit');
}
