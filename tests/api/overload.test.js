import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { after, test } from 'node:test';
import { startDaemon } from '../support/daemon.js';
import {
  bystanders,
  cancels,
  floods,
  sendUnread,
  startForFloods,
  startHeldRun,
} from '../support/floods.js';
import { eventually } from '../support/stand-in.js';

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'warpfit-test-'));
after(() => fs.rmSync(folder, { recursive: true }));

const OTHER_VISITOR = { 'x-forwarded-for': '192.0.2.2' };
const threadsOf = (daemon) => fs.readdirSync(`/proc/${daemon.process.pid}/task`).length;

async function flood(t, name) {
  const daemon = await startForFloods(folder);
  const sockets = await floods[name](daemon);
  const hangUp = () => sockets.forEach((socket) => socket.destroy());
  t.after(() => daemon.stop().finally(hangUp));
  for (const [what, ask] of Object.entries(bystanders(daemon))) assert.ok(await ask(), what);
  assert.ok(await cancels(daemon, await startHeldRun(daemon)));
  return { daemon, hangUp };
}

test('waits for a run are bounded, logged when refused, and end with their clients', async (t) => {
  const { daemon, hangUp } = await flood(t, '560 waits for a run');
  await eventually(() => /192\.0\.2\.1 GET .* 503 .* refused: overloaded\n/.test(daemon.stderr));
  const other = await daemon.api('runs/1?wait=0.1', { headers: OTHER_VISITOR });
  assert.deepEqual([other.status, other.body.status], [200, 'running']);
  hangUp();
  await eventually(() => threadsOf(daemon) < 20);
});

test('cards for clients that have gone are not drawn, and hold up no other share', async (t) => {
  const { daemon, hangUp } = await flood(t, '200 different cards, with a hung renderer');
  assert.equal((await daemon.api('shares/card1')).status, 200);
  hangUp();
  await eventually(() => threadsOf(daemon) < 20);
  await eventually(() => /refused: client_gone/.test(daemon.stderr));
});

test('one address cannot take all the room for uploads', async (t) => {
  const { daemon } = await flood(t, '12 unfinished uploads of 16 MiB');
  const body = `${' '.repeat(1000)}\n`.repeat(2000);
  const paste = async (headers) => (await daemon.api('paste', { body, headers })).body.code;
  assert.equal(await paste(OTHER_VISITOR), 'nothing_recognised');
  await eventually(async () => (await paste({ 'x-forwarded-for': '192.0.2.1' })) === 'overloaded');
});

test('short requests that cost much take turns, and leave room for others', async (t) => {
  const { daemon } = await flood(t, '440 layouts of doubling macros');
  const body = { source: '__shared__ int a[4];' };
  assert.equal((await daemon.api('shared-layout', { body, headers: OTHER_VISITOR })).status, 200);
});

test('a long paste stops when its client goes', async (t) => {
  const tools = fs.mkdtempSync(path.join(os.tmpdir(), 'warpfit-'));
  fs.writeFileSync(path.join(tools, 'c++filt'), '#!/bin/sh\nexec sleep 60\n', { mode: 0o755 });
  const daemon = await startDaemon({ env: { PATH: `${tools}:${process.env.PATH}` } });
  t.after(() => daemon.stop().finally(() => fs.rmSync(tools, { recursive: true })));
  const log = "Compiling entry function '_Z1kv' for 'sm_86'\nUsed 8 registers\n";
  const socket = await sendUnread(daemon, '/api/v1/paste', log);
  socket.end();
  await eventually(() => /POST .* 503 .* refused: client_gone/.test(daemon.stderr));
  socket.destroy();
});

test('a search that takes many steps finds each match once, page by page', async (t) => {
  const daemon = await startDaemon();
  t.after(() => daemon.stop());
  execFileSync('sqlite3', [
    daemon.db,
    `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1024)
     INSERT INTO shares (id, format, kind, title, note, content_json, created_at)
     SELECT 's' || i, 1, 'launch', i, iif(i % 64 < 2, 'needle', ''),
       '{"gpu":"t4","threads":32,"registers":8}', '2026-01-01T00:00:00.000Z' FROM n`,
  ]);
  const found = [];
  for (let cursor = ''; cursor !== null;) {
    const query = { q: 'needle', limit: 5, ...(cursor && { cursor }) };
    const { body } = await daemon.api('shares', { query });
    found.push(...body.shares.map(({ title }) => Number(title)));
    cursor = body.next_cursor;
  }
  const all = Array.from({ length: 1024 }, (_, i) => 1024 - i);
  assert.deepEqual(
    found,
    all.filter((i) => i % 64 < 2),
  );
});

test('running out of memory is reported as that, and saves nothing', async (t) => {
  // AddressSanitizer ignores a limit on address space, and takes this option instead.
  const ASAN_OPTIONS = 'allocator_may_return_null=1:max_allocation_size_mb=3';
  const daemon = await startDaemon({ env: { ASAN_OPTIONS } });
  t.after(() => daemon.stop());
  await daemon.api('devices'); // The search's thread must have its stack before the limit is set.
  const { pid } = daemon.process;
  const status = fs.readFileSync(`/proc/${pid}/status`, 'utf8');
  const dataKib = Number(/VmData:\s+(\d+)/.exec(status)[1]);
  if (dataKib < 1 << 20)
    execFileSync('prlimit', [`--pid=${pid}`, `--data=${(dataKib + 8192) << 10}`]);

  const body = `{"kernels":[${'1,'.repeat(400_000)}1]}`;
  const refusal = await daemon.api('shares', { body });
  assert.deepEqual([refusal.status, refusal.body.code], [503, 'out_of_memory']);
  assert.deepEqual((await daemon.api('shares')).body.shares, []);
});
