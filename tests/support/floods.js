// Ways in which one visitor can try to shut the others out, for the tests and the benchmark.
// Each flood is a fixed number of requests to a daemon on loopback.
// @ts-nocheck
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { startDaemon } from './daemon.js';
import { holdRuns } from './stand-in.js';

const VISITOR = 'X-Forwarded-For: 192.0.2.1\r\n';
const LAUNCH = { gpu: 't4', threads: 32, registers: 8 };

const record = (name) =>
  `ptxas info    : Compiling entry function '${name}' for 'sm_90'\nptxas info    : Used 32 registers\n`;
export const THREE_KERNELS = ['a', 'b', 'c'].map(record).join('');

const doubling = Array.from({ length: 15 }, (_, i) => `#define M${i + 1} M${i} M${i}\n`);
const DOUBLING_MACROS = `#define M0 ;\n${doubling.join('')}M15 __shared__ int a[4];`;

/** A daemon with the stand-in worker, and a renderer that hangs. */
export async function startForFloods(folder) {
  fs.writeFileSync(path.join(folder, 'rsvg-convert'), '#!/bin/sh\nexec sleep 60\n', {
    mode: 0o755,
  });
  return startDaemon({ worker: 'stand-in', env: { PATH: `${folder}:${process.env.PATH}` } });
}

/** Sends a visitor's request, or all but `unsent` bytes of it, and never reads the reply. */
export async function sendUnread(daemon, target, body, { unsent = 0, visitor = VISITOR } = {}) {
  const socket = net.connect(new URL(daemon.url).port, '127.0.0.1').on('error', () => {});
  const bytes = Buffer.isBuffer(body) ? body : Buffer.from(body ?? '');
  await once(socket, 'connect');
  socket.write(
    `${body ? 'POST' : 'GET'} ${target} HTTP/1.1\r\nHost: localhost\r\n${visitor}` +
      `Content-Length: ${bytes.length}\r\n\r\n`,
  );
  await new Promise((sent) => socket.write(bytes.subarray(0, bytes.length - unsent), sent));
  return socket;
}

async function repeat(count, send) {
  const sockets = [];
  while (sockets.length < count) sockets.push(await send(sockets.length));
  return sockets;
}

const share = async (daemon, body) => (await daemon.api('shares', { body })).body.id;
const sql = (daemon, text) => execFileSync('sqlite3', ['-cmd', '.timeout 9000', daemon.db, text]);
const numbers = (count) =>
  `(WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${count}) SELECT i FROM n)`;

/** Starts a run that lasts until it is cancelled, and gives its id. */
export async function startHeldRun(daemon) {
  if (!fs.existsSync(path.join(daemon.directory, 'hold'))) holdRuns(daemon);
  return (await daemon.api('runs', { body: { probe: 'latency' } })).body.id;
}

/** Each sets its daemon up and sends its requests, and resolves to the open sockets. */
export const floods = {
  async '560 waits for a run'(daemon) {
    const id = await startHeldRun(daemon);
    return repeat(560, () => sendUnread(daemon, `/api/v1/runs/${id}?wait=300`));
  },
  async '200 different cards, with a hung renderer'(daemon) {
    const id = await share(daemon, { launch: LAUNCH });
    sql(
      daemon,
      `INSERT INTO shares (id, format, kind, title, note, content_json, created_at)
       SELECT 'card' || i, format, kind, i, note, content_json, created_at
       FROM shares, ${numbers(200)} WHERE id = '${id}'`,
    );
    return repeat(200, (i) => sendUnread(daemon, `/s/card${i + 1}.png`));
  },
  '4 unread replies of 100,000 kernels'(daemon) {
    const log = 'ptxas info : Used 9 registers\n'.repeat(100_000);
    return repeat(4, () => sendUnread(daemon, '/api/v1/paste?gpu=h100&threads=128', log));
  },
  '12 unfinished uploads of 16 MiB'(daemon) {
    const body = Buffer.alloc(16 << 20, 'x');
    return repeat(12, () => sendUnread(daemon, '/api/v1/paste', body, { unsent: 1 }));
  },
  '4 unfinished binaries of 64 MiB, from 4 addresses'(daemon) {
    const body = Buffer.alloc(64 << 20);
    body.write('\x7fELF');
    return repeat(4, (i) => {
      const visitor = `X-Forwarded-For: 192.0.2.${10 + i}\r\n`;
      return sendUnread(daemon, '/api/v1/paste', body, { unsent: 1, visitor });
    });
  },
  '440 layouts of doubling macros'(daemon) {
    const body = JSON.stringify({ source: DOUBLING_MACROS });
    return repeat(440, () => sendUnread(daemon, '/api/v1/shared-layout', body));
  },
  async '400 opens of a 96 KB share'(daemon) {
    const id = await share(daemon, { kernels: Array(1400).fill({ name: 'k', launch: LAUNCH }) });
    return repeat(400, () => sendUnread(daemon, `/api/v1/shares/${id}`));
  },
  '8 pastes of 3 MiB of one-letter lines'(daemon) {
    const body = 'x\n'.repeat(3 << 19);
    return repeat(8, () => sendUnread(daemon, '/api/v1/paste', body));
  },
  'the costliest bodies of every size, from 8 addresses'(daemon) {
    const tree = (bytes, width) =>
      `{"x":[${Array(Math.floor(bytes / (width + 1)) - 3).fill('{}'.padEnd(width))}]}`;
    const requests = [
      ['paste?gpu=h100&threads=128', 'ptxas info : Used 9 registers\n'.repeat(100_000)],
      ['shares', tree(16 << 20, 67)],
      ...Array(6).fill(['shared-layout', tree(256 << 10, 2)]),
      ...Array(8).fill(['analysis', tree(32 << 10, 2)]),
    ];
    return repeat(8 * requests.length, (i) => {
      const [route, body] = requests[i >> 3];
      const visitor = `X-Forwarded-For: 192.0.2.${10 + (i % 8)}\r\n`;
      return sendUnread(daemon, `/api/v1/${route}`, body, { visitor });
    });
  },
  async '8 searches of 58,000 long notes'(daemon) {
    sql(
      daemon,
      `INSERT INTO shares (id, format, kind, title, note, content_json, created_at)
       SELECT 'note' || i, 1, 'launch', '', hex(zeroblob(2000)), '${JSON.stringify(LAUNCH)}', ''
       FROM ${numbers(58_000)}`,
    );
    return repeat(8, () => sendUnread(daemon, '/api/v1/shares?q=absent', '', { visitor: '' }));
  },
  async '400 reads of /metrics with 2,000 runs'(daemon) {
    await daemon.api('runs?wait=20', { body: { probe: 'latency' } });
    const columns = 'probe, device, parameters_json, status, created_at, finished_at, summary_json';
    sql(daemon, `INSERT INTO runs (${columns}) SELECT ${columns} FROM runs, ${numbers(1999)}`);
    return repeat(400, () => sendUnread(daemon, '/metrics'));
  },
};

/** What others do meanwhile. Each resolves to whether it succeeded. */
export function bystanders(daemon) {
  const asVisitor = async (target, body) => {
    const headers = { 'x-forwarded-for': '192.0.2.1' };
    const reply = await fetch(daemon.url + target, {
      method: body ? 'POST' : 'GET',
      headers,
      body,
    });
    await reply.arrayBuffer();
    return reply.ok;
  };
  return {
    '/occupancy': () => asVisitor(`/api/v1/occupancy?${new URLSearchParams(LAUNCH)}`),
    '/healthz': () => asVisitor('/healthz'),
    paste: () => asVisitor('/api/v1/paste', THREE_KERNELS),
  };
}

/** Resolves to whether the owner could cancel the run. */
export async function cancels(daemon, id) {
  return (await daemon.api(`runs/${id}/cancel`, { method: 'POST' })).body.status === 'cancelled';
}
