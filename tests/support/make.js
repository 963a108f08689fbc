// Runs the project's make, apart from the one that runs the tests.
import { spawnSync } from 'node:child_process';
import os from 'node:os';
import { root } from './paths.js';

export function make(...args) {
  const env = { ...process.env, MAKEFLAGS: '' };
  const options = { cwd: root, env, encoding: 'utf8' };
  return spawnSync('make', ['--silent', `-j${os.availableParallelism()}`, ...args], options);
}
