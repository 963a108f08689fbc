// What the benchmark of binaries and the comparison of their figures share.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { root } from '../../tests/support/paths.js';

const nvcc = spawnSync(path.join(root, 'scripts/find-nvcc.sh'), { encoding: 'utf8' }).stdout.trim();
const toolkit =
  process.env.CUDA_HOME ?? path.dirname(path.dirname(nvcc || '/usr/local/cuda/bin/x'));

/** NVIDIA's tool, from CUOBJDUMP, PATH or the toolkit; undefined if there is none. */
export const cuobjdump = [
  process.env.CUOBJDUMP,
  'cuobjdump',
  path.join(toolkit, 'bin/cuobjdump'),
].find((command) => command && spawnSync(command, ['--version']).status === 0);

/** The path of one of the toolkit's libraries, if it is there. @param {string} name */
export const findLibrary = (name) =>
  ['lib64', 'lib'].map((folder) => path.join(toolkit, folder, `lib${name}.so`)).find(fs.existsSync);
