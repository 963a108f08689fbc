// A paste's time and memory must grow linearly: 1 MiB against 10 MiB of build log.
// It must also beat the first release, which is built here unless WARPFIT_PEER names its folder.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import http from 'node:http';
import { once } from 'node:events';
import { startDaemon } from '../../tests/support/daemon.js';
import { buildLog, memoryMib, MIB } from './support.js';

const ROUNDS = 5;
const MAX_RATIO = 15;
const RELEASED_COMMIT = '0e30d1c';

/** The folder that holds the released `warpfit`. */
function buildPeer() {
  const folder = `build/released-${RELEASED_COMMIT}`;
  fs.mkdirSync(folder, { recursive: true });
  const script =
    'git archive "$1" | tar -x -C "$2" && make -s -j"$(nproc)" -C "$2" BUILD=build NVCC= build/warpfit';
  execFileSync('sh', ['-c', script, 'sh', RELEASED_COMMIT, folder], { stdio: 'inherit' });
  return `${folder}/build`;
}

/**
 * The least time of a few rounds, and the memory beyond an idle daemon's.
 * @param {string} body @param {string} [executable] another build's daemon
 */
async function measure(body, executable) {
  const daemon = await startDaemon({ executable });
  const idle = memoryMib(daemon.process.pid, 'VmHWM');
  let ms = Infinity;
  for (let round = 0; round < ROUNDS; round++) {
    const start = performance.now();
    const reply = await fetch(`${daemon.url}/api/v1/paste`, { method: 'POST', body });
    await reply.arrayBuffer();
    if (!reply.ok && reply.status !== 422) throw new Error(`the paste got ${reply.status}`);
    ms = Math.min(ms, performance.now() - start);
  }
  const mib = memoryMib(daemon.process.pid, 'VmHWM') - idle;
  await daemon.stop();
  return { ms, mib };
}

async function timeRefusal() {
  const daemon = await startDaemon();
  const start = performance.now();
  const headers = { 'content-length': 17 * MIB, 'content-type': 'text/plain' };
  const request = http.request(`${daemon.url}/api/v1/paste`, { method: 'POST', headers });
  request.flushHeaders();
  const [{ statusCode }] = await once(request, 'response');
  console.log(`Paste of 17 MiB: ${statusCode} in ${(performance.now() - start).toFixed(0)} ms`);
  request.on('error', () => {}).destroy();
  await daemon.stop();
}

const [small, large] = [await measure(buildLog(MIB)), await measure(buildLog(10 * MIB))];
for (const [key, unit] of /** @type {const} */ ([
  ['ms', 'ms'],
  ['mib', 'MiB'],
])) {
  const ratio = large[key] / small[key];
  console.log(
    `Paste of 1 MiB: ${small[key].toFixed(0)} ${unit}, of 10 MiB: ${large[key].toFixed(0)} ${unit}; ` +
      `ratio ${ratio.toFixed(1)}, at most ${MAX_RATIO}: ${ratio <= MAX_RATIO ? 'met' : 'MISSED'}`,
  );
  if (ratio > MAX_RATIO) process.exitCode = 1;
}
const peer = await measure(
  buildLog(10 * MIB),
  `${fs.realpathSync(process.env.WARPFIT_PEER ?? buildPeer())}/warpfit`,
);
const letters = await measure('x\n'.repeat(5 * MIB));
for (const [name, ratio, most] of /** @type {const} */ ([
  [`10 MiB against the first release's ${peer.ms.toFixed(0)} ms`, large.ms / peer.ms, 0.5],
  ['one-letter lines against a log of the same size', letters.ms / large.ms, 1],
])) {
  console.log(
    `Paste of ${name}: ${ratio.toFixed(2)}, at most ${most}: ${ratio <= most ? 'met' : 'MISSED'}`,
  );
  if (ratio > most) process.exitCode = 1;
}
await timeRefusal();
