// Fails unless `warpfit report` and `cuobjdump -res-usage` give the same architecture, name,
// registers, stack and shared memory for every kernel of each FILE. By default the files are
// NVIDIA's libraries and the tests' output of CUDA 12.4.
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { build, root } from '../../tests/support/paths.js';
import { cuobjdump, findLibrary } from './cuobjdump.js';

const RESERVED_BYTES = 1024;
const RECORD = /^arch = sm_(\d+)|^ Function (.*):\n +REG:(\d+) STACK:(\w+) SHARED:(\d+)(.*)/gm;

/** @param {string} command @param {string[]} args */
const outputOf = (command, args) =>
  execFileSync(command, args, { encoding: 'utf8', maxBuffer: Infinity });

/** @param {string} file @returns {string[]} */
function ours(file) {
  const json = outputOf(path.join(build, 'warpfit'), ['report', file, '--format', 'json']);
  return JSON.parse(json).kernels.map(
    (/** @type {Record<string, any>} */ { code, name, launch, stack_bytes: stack }) =>
      `${code.match(/\d+/)} ${name} ${launch.registers} ${stack ?? 'UNKNOWN'} ${launch.static_shared}`,
  );
}

/**
 * Only a kernel has constant bank 0, which holds its parameters. From sm_90 on, SHARED counts the
 * reserved bytes too.
 * @param {string} tool @param {string} file
 */
function theirs(tool, file) {
  const rows = [];
  let sm = 0;
  for (const match of outputOf(tool, ['-res-usage', file]).matchAll(RECORD)) {
    const [, arch, name, registers, stack, shared, rest] = match;
    if (arch) sm = Number(arch);
    if (arch || !rest.includes('CONSTANT[0]')) continue;
    const reserved = sm >= 90 && Number(shared) >= RESERVED_BYTES ? RESERVED_BYTES : 0;
    rows.push(`${sm} ${name} ${registers} ${stack} ${Number(shared) - reserved}`);
  }
  return rows;
}

/** @param {string} tool @param {string} file */
function compare(tool, file) {
  /** @type {Map<string, number>} */
  const surplus = new Map();
  const rows = ours(file);
  for (const row of rows) surplus.set(row, (surplus.get(row) ?? 0) + 1);
  for (const row of theirs(tool, file)) surplus.set(row, (surplus.get(row) ?? 0) - 1);
  const differences = [...surplus].filter(([, count]) => count !== 0);

  console.log(`${path.basename(file)}: ${rows.length} kernels, ${differences.length} differences`);
  for (const [row, count] of differences.slice(0, 10)) {
    console.log(`  only ${count > 0 ? 'warpfit' : 'cuobjdump'}: ${row}`);
  }
  if (differences.length > 0 || rows.length === 0) process.exitCode = 1;
}

const defaults = [
  ...['cublas', 'cublasLt', 'cusparse', 'curand'].map(findLibrary),
  path.join(root, 'tests/fixtures/binaries/cuda-12.4-lz4.o'),
];
for (const file of process.argv.length > 2 ? process.argv.slice(2) : defaults) {
  if (!cuobjdump || !file) throw new Error("This needs cuobjdump and the toolkit's libraries.");
  compare(cuobjdump, file);
}
