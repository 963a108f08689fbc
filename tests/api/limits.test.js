import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import { after, test } from 'node:test';
import { startDaemon } from '../support/daemon.js';
import { eventually } from '../support/stand-in.js';

const daemon = await startDaemon();
after(() => daemon.stop());

/** Opens a connection that sends this much and no more. */
async function stall(t, ...pieces) {
  const socket = net.connect(new URL(daemon.url).port, '127.0.0.1').on('error', () => {});
  t.after(() => socket.destroy());
  await once(socket, 'connect');
  for (const piece of pieces) await new Promise((resolve) => socket.write(piece, resolve));
  return socket;
}

/** Whether the kernel holds no unread bytes on any connection to the daemon. */
function hasReadEverything() {
  const port = `:${Number(new URL(daemon.url).port).toString(16).toUpperCase().padStart(4, '0')} `;
  const sockets = fs.readFileSync('/proc/net/tcp', 'utf8').split('\n');
  return sockets.every(
    (row) => !row.includes(port) || row.includes(' 01 00000000:00000000 ') || !row.includes(' 01 '),
  );
}

test('more stalled clients than there are places starve no one', async (t) => {
  const first = await stall(t, 'GET /healthz HTTP/1.1\r\nHost: localhost\r\n');
  const told = once(first, 'data');
  for (let i = 0; i < 600; i++) await stall(t, 'GET /healthz HTTP/1.1\r\n');
  assert.equal((await daemon.api('gpus')).status, 200);
  assert.match(String(await told), /^HTTP\/1.1 408.*too_slow/s);
  await eventually(() =>
    daemon.stderr.includes('127.0.0.1 connection closed: too many connections'),
  );
});

test('large bodies from many addresses are refused beyond the budget, small ones are not, and it recovers', async (t) => {
  const size = 16 << 20;
  const head = (host) =>
    `POST /api/v1/paste HTTP/1.1\r\nHost: localhost\r\nX-Forwarded-For: 192.0.2.${host}\r\nContent-Length: ${size}\r\n\r\n`;
  const holders = [];
  const paste = async (length) =>
    (await daemon.api('paste', { body: `${'x'.repeat(999)}\n`.repeat(length) })).body;
  // Whichever body crosses the budget is the one refused, so each must be in before the next starts.
  while (holders.length < 12 && (await paste(3000)).code !== 'overloaded') {
    holders.push(await stall(t, head(holders.length), Buffer.alloc(size - 1, 'x')));
    await eventually(hasReadEverything);
  }
  assert.equal(holders.length, 4);
  assert.equal((await paste(10)).code, 'nothing_recognised');
  for (const socket of holders) socket.destroy();
  await eventually(async () => (await paste(3000)).code === 'nothing_recognised');
});

test('JSON is measured before it is parsed, and brackets in text do not count', async () => {
  const launch = { gpu: 't4', threads: 32, registers: 8 };
  const many = `{"kernels":[${'{},'.repeat(300_000)}{}]}`;
  assert.equal((await daemon.api('shares', { body: many })).body.code, 'too_complex');
  assert.equal(
    (await daemon.api('shares', { body: { title: `"${'['.repeat(99)}`, launch } })).status,
    201,
  );
});

test('the page comes compressed, tagged and under a strict policy', async () => {
  const url = `${daemon.url}/js/app.js`;
  const plain = await fetch(url, { headers: { 'accept-encoding': 'gzip;q=0' } });
  const packed = await fetch(url);
  assert.deepEqual(
    [plain, packed].map(({ headers }) => headers.get('content-encoding')),
    [null, 'gzip'],
  );
  assert.equal(await packed.text(), await plain.text());
  assert.equal(
    (await fetch(url, { headers: { 'if-none-match': plain.headers.get('etag') } })).status,
    304,
  );
  assert.equal((await fetch(url, { headers: { 'if-none-match': 'W/"0"' } })).status, 200);
  const policy = (await fetch(daemon.url)).headers.get('content-security-policy');
  assert.match(policy, /^default-src 'self';/);
  assert.doesNotMatch(policy, /unsafe/);
});
