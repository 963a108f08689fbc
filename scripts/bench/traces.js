// The memory and time that `warpfit report` takes for a large trace, as a file and from a pipe.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { build } from '../../tests/support/paths.js';
import { H100, launchEvent, memoryEvent } from '../../tests/support/traces.js';
import { MIB } from './support.js';

const LARGE_MIB = 1024;
const SMALL_MIB = 256;
const MEMORY_TARGET_MIB = 256;
const GROWTH_TARGET = 1.5; // the time for a byte of the large trace, over that of the small

/** Each launch comes with the CPU's events that surround one in training. */
const step = Array.from({ length: 500 }, (_, n) => [
  ...Array(8).fill({ ph: 'X', cat: 'cpu_op', name: 'aten::add', args: { dims: 'x'.repeat(180) } }),
  memoryEvent(n, n * MIB),
  launchEvent(`elementwise<${n}, ${'float, '.repeat(30)}int>`, 1 + n / 7),
])
  .flat()
  .map((event) => `${JSON.stringify(event)},\n`)
  .join('');

/** @param {string} file @param {number} mib */
function writeTrace(file, mib) {
  fs.writeFileSync(file, `{"deviceProperties": [${JSON.stringify(H100)}], "traceEvents": [\n`);
  for (let size = 0; size < mib * MIB; size += step.length) fs.appendFileSync(file, step);
  fs.appendFileSync(file, '{}]}');
}

/** CPU seconds and peak MiB. @param {string} file @param {boolean} isPiped */
function measure(file, isPiped) {
  const report = 'env time -f "%U %S %M" "$0" report';
  const { status, stderr } = spawnSync(
    'sh',
    [
      '-c',
      isPiped ? `cat "$1" | ${report} -` : `${report} "$1"`,
      path.join(build, 'warpfit'),
      file,
    ],
    { encoding: 'utf8' },
  );
  if (status !== 0) throw new Error(stderr);
  const [user, system, kib] = stderr.trim().split(/\s/).slice(-3).map(Number);
  return { seconds: user + system, mib: kib / 1024 };
}

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'warpfit-bench-'));
try {
  const [small, large] = [SMALL_MIB, LARGE_MIB].map((mib) => {
    const file = path.join(folder, 'trace.json');
    writeTrace(file, mib);
    return [measure(file, false), measure(file, true)];
  });
  ['a file', 'a pipe'].forEach((from, i) => {
    const growth = large[i].seconds / LARGE_MIB / (small[i].seconds / SMALL_MIB);
    const isMet = large[i].mib <= MEMORY_TARGET_MIB && growth <= GROWTH_TARGET;
    console.log(
      `Trace of ${LARGE_MIB} MiB from ${from}: ${large[i].mib.toFixed(0)} MiB, ` +
        `target ${MEMORY_TARGET_MIB}; ${large[i].seconds.toFixed(1)} s, ${growth.toFixed(2)} times ` +
        `as long a byte as for ${SMALL_MIB} MiB, target ${GROWTH_TARGET}: ${isMet ? 'met' : 'MISSED'}`,
    );
    if (!isMet) process.exitCode = 1;
  });
} finally {
  fs.rmSync(folder, { recursive: true });
}
