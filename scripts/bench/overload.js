// What a flood from one visitor does to everyone else, and to the daemon's memory.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {
  bystanders,
  cancels,
  floods,
  startForFloods,
  startHeldRun,
} from '../../tests/support/floods.js';
import { median, memoryMib } from './support.js';
import { setTimeout as sleep } from 'node:timers/promises';

const ROUNDS = 9;
const PAUSE_MS = 20;
const SETTLE_MS = 2000;
const MAX_MIB = 512;
const MAX_STOP_MS = 5000;

/** The time of a request in milliseconds; NaN if it failed. @param {() => Promise<boolean>} ask */
async function timed(ask) {
  const start = performance.now();
  return (await ask().catch(() => false)) ? performance.now() - start : NaN;
}

/**
 * The median time of each bystander's request, and that of one cancel.
 * @param {Awaited<ReturnType<typeof startForFloods>>} daemon
 * @returns {Promise<[string, number][]>}
 */
async function latencies(daemon) {
  const asks = Object.entries(bystanders(daemon));
  /** @type {number[][]} */
  const times = asks.map(() => []);
  for (let round = 0; round < ROUNDS; round++, await sleep(PAUSE_MS)) {
    for (const [i, [, ask]] of asks.entries()) times[i].push(await timed(ask));
  }
  const id = await startHeldRun(daemon);
  return [
    ...asks.map(
      ([name], i) =>
        /** @type {[string, number]} */ ([name, times[i].some(isNaN) ? NaN : median(times[i])]),
    ),
    ['cancel', await timed(() => cancels(daemon, id))],
  ];
}

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'warpfit-bench-'));
const quiet = await startForFloods(folder);
await latencies(quiet);
const idle = await latencies(quiet);
await quiet.stop();
console.log(`Idle: ${idle.map(([name, ms]) => `${name} ${ms.toFixed(1)} ms`).join(', ')}`);

for (const [flood, send] of Object.entries(floods)) {
  const daemon = await startForFloods(folder);
  const sockets = await send(daemon);
  const loaded = await latencies(daemon);
  await sleep(SETTLE_MS);
  const mib = memoryMib(daemon.process.pid, 'VmHWM');
  const stopMs = await timed(async () => (await daemon.stop()).code === 0);
  for (const socket of sockets) socket.destroy();

  const ratios = loaded.map(
    ([name, ms], i) => `${name} ${isNaN(ms) ? 'FAILED' : `${(ms / idle[i][1]).toFixed(1)}×`}`,
  );
  const isMet = !loaded.some(([, ms]) => isNaN(ms)) && mib < MAX_MIB && stopMs < MAX_STOP_MS;
  console.log(
    `Beside ${flood}: ${ratios.join(', ')}; peak ${mib.toFixed(0)} MiB, ` +
      `SIGTERM ${(stopMs / 1000).toFixed(1)} s: ${isMet ? 'met' : 'MISSED'}`,
  );
  if (!isMet) process.exitCode = 1;
}
fs.rmSync(folder, { recursive: true });
