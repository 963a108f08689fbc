// `warpfit report` beside `cuobjdump -res-usage`: on cuBLASLt, or on FILE with a TARGET for speed.
// Usage: binaries.js [FILE [TARGET]]
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { build } from '../../tests/support/paths.js';
import { cuobjdump, findLibrary } from './cuobjdump.js';
import { median } from './support.js';

const ROUNDS = 5;
const MEMORY_TARGET = 4;
const [file = findLibrary('cublasLt'), speedTarget = 4] = process.argv.slice(2);

/** Seconds and peak MiB of one run, whose output is discarded. @param {string[]} command */
function measure(command) {
  const start = performance.now();
  const { status, stderr, error } = spawnSync('time', ['-f', '%M', ...command], {
    stdio: ['ignore', 'ignore', 'pipe'],
    encoding: 'utf8',
  });
  if (status !== 0) throw error ?? new Error(`${command.join(' ')} failed:\n${stderr}`);
  return [(performance.now() - start) / 1000, Number(stderr.trim().split('\n').at(-1)) / 1024];
}

/** @param {string} library @param {string} peer */
function compare(library, peer) {
  const rounds = Array.from({ length: ROUNDS }, () => [
    measure([path.join(build, 'warpfit'), 'report', library]),
    measure([peer, '-res-usage', library]),
  ]);
  for (const [index, unit, digits, target] of /** @type {const} */ ([
    [0, 's', 2, Number(speedTarget)],
    [1, 'MiB', 0, MEMORY_TARGET],
  ])) {
    const [ours, theirs] = [0, 1].map((side) => median(rounds.map((round) => round[side][index])));
    const isMet = theirs / ours >= target;
    console.log(
      `Report of ${path.basename(library)}: ${ours.toFixed(digits)} ${unit}, ` +
        `cuobjdump ${theirs.toFixed(digits)} ${unit}; ratio ${(theirs / ours).toFixed(1)}, ` +
        `target ${target}: ${isMet ? 'met' : 'MISSED'}`,
    );
    if (!isMet) process.exitCode = 1;
  }
}

if (file && cuobjdump) compare(file, cuobjdump);
else console.log(`Binaries: SKIPPED, ${file ? 'cuobjdump' : 'cuBLASLt'} was not found`);
