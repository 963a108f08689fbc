import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { startDaemon } from '../support/daemon.js';
import { root } from '../support/paths.js';
import {
  callsOf,
  eventually,
  fixture,
  hasEnded,
  startWithStandIn,
  steer,
} from '../support/stand-in.js';

const LAUNCH = { gpu: 'device:0', threads: 256, registers: 48 };
const KEY = /^[a-z_]+\.[a-z_.0-9]+$/;

test('a GPU is listed with all that the worker reports', async (t) => {
  const { api } = await startWithStandIn(t);
  const { body } = await api('devices');
  const { live, live_unavailable, note, ...reported } = body.devices[0];
  assert.equal(body.unavailable, null);
  assert.deepEqual(reported, fixture('devices').devices[0]);
  assert.deepEqual([note, live_unavailable], [null, null]);
  assert.equal(live.memory_total_bytes, fixture('readings').readings[0].memory_total_bytes);
  assert.equal(live.uuid, undefined);
  const alone = (await api('devices/0')).body;
  assert.deepEqual(alone, { ...body.devices[0], live: { ...live, age_ms: alone.live.age_ms } });
  assert.equal((await api('occupancy', { query: LAUNCH })).body.blocks_per_sm, 5);
});

test('readings are matched by UUID, and an index that no GPU has is a 404', async (t) => {
  const { api } = await startWithStandIn(t, { host: 'two' });
  const { devices } = (await api('devices')).body;
  assert.deepEqual(
    devices.map(({ live }) => live.temperature_celsius),
    [40, 41],
  );
  assert.equal((await api('devices/1')).body.live.temperature_celsius, 41);
  assert.match((await api('devices/2')).body.detail, /has 2 GPUs, numbered 0 to 1/);
  for (const index of ['2', '-1', 'first', '4294967296', '9'.repeat(30)]) {
    const { status, body } = await api(`devices/${index}`);
    assert.deepEqual([status, body.code], [404, 'unknown_device'], index);
  }
});

test('many readers share one search and one reading, which is later renewed', async (t) => {
  const daemon = await startWithStandIn(t);
  await Promise.all(Array.from({ length: 8 }, () => daemon.api('devices')));
  assert.equal(callsOf(daemon, 'readings').length, 1);
  steer(daemon, { readings: 'crash' });
  await eventually(async () => (await daemon.api('devices')).body.devices[0].live === null);
  assert.equal(callsOf(daemon, 'devices').length, 1);
});

for (const [control, code, cause] of [
  [{ readings: 'crash' }, 'worker_crashed', /signal 9.*about to fall over/],
  [{ reading: { uuid: 'GPU-other' } }, 'not_in_nvml', /MIG/],
  [{ reading: { processes: [{ pid: 'x' }] } }, 'bad_output', /"pid"/],
]) {
  test(`readings that are missing give their cause: ${code}`, async (t) => {
    const { api } = await startWithStandIn(t, control);
    const { live, live_unavailable } = (await api('devices/0')).body;
    assert.deepEqual([live, live_unavailable.code], [null, code]);
    assert.match(live_unavailable.message, cause);
  });
}

test('while readings hang, the last one gives its age and is then withdrawn', async (t) => {
  const daemon = await startWithStandIn(t);
  const read = async () => (await daemon.api('devices/0')).body;
  await eventually(async () => (await read()).live);
  steer(daemon, { readings: 'hang' });
  await eventually(async () => ((await read()).live?.age_ms ?? Infinity) > 2000);
  await eventually(async () => (await read()).live === null);
  assert.equal((await read()).live_unavailable.code, 'readings_late');
});

test('a GPU newer than the table says whose rules it follows', async (t) => {
  const { api } = await startWithStandIn(t, { host: 'newer' });
  assert.match((await api('devices/0')).body.note, /13\.0.*12\.1/);
  assert.equal((await api('occupancy', { query: LAUNCH })).status, 200);
});

test('a GPU too old for probes is still listed, and refuses runs with the reason', async (t) => {
  const { api } = await startWithStandIn(t, { host: 'older' });
  const { unavailable } = (await api('devices/0')).body;
  assert.equal(unavailable.code, 'gpu_too_old');
  assert.match(unavailable.message, /6\.1.*7\.5/);
  const { status, body } = await api('runs', { body: { probe: 'latency' } });
  assert.deepEqual(
    [status, body.code, body.detail],
    [503, 'device_unavailable', unavailable.message],
  );
});

test('without a worker, all that needs a GPU says how to get one', async (t) => {
  const daemon = await startDaemon({ worker: 'none' });
  t.after(() => daemon.stop());
  const { devices, unavailable } = (await daemon.api('devices')).body;
  assert.deepEqual([devices, unavailable.code], [[], 'no_worker']);
  assert.match(unavailable.message, /CUDA toolkit.*run make/);
  for (const { status, body } of [
    await daemon.api('devices/0'),
    await daemon.api('occupancy', { query: LAUNCH }),
    await daemon.api('runs', { body: { probe: 'latency' } }),
  ]) {
    assert.deepEqual([status, body.code, body.detail], [503, 'no_gpu', unavailable.message]);
  }
});

test('a GPU that appears later is found without a restart', async (t) => {
  const daemon = await startWithStandIn(t, { host: 'none' });
  assert.equal((await daemon.api('devices')).body.unavailable.code, 'no_driver');
  steer(daemon, { host: 'h100' });
  await eventually(async () => (await daemon.api('devices')).body.devices.length === 1);
});

for (const [devices, cause] of [
  ['crash', /signal 9.*about to fall over/],
  ['misshapen', /"devices" is missing or malformed/],
]) {
  test(`a search that fails gives its cause: ${devices}`, async (t) => {
    const { api } = await startWithStandIn(t, { devices });
    const { unavailable } = (await api('devices')).body;
    assert.equal(unavailable.code, 'worker_failed');
    assert.match(unavailable.message, cause);
  });
}

test('a search that hangs holds up neither the calculator nor stopping', async (t) => {
  const daemon = await startWithStandIn(t, { devices: 'hang' });
  const { pid } = await eventually(() => callsOf(daemon, 'devices')[0]);
  const { body } = await daemon.api('occupancy', { query: { ...LAUNCH, gpu: 'sm_90' } });
  assert.equal(body.blocks_per_sm, 5);
  assert.ok(!hasEnded(pid));
  await daemon.stop();
  assert.ok(hasEnded(pid));
});

test('every member of a device has one legend, in words', async (t) => {
  const { api } = await startWithStandIn(t);
  const { groups } = (await api('device-properties')).body;
  const properties = groups.flatMap((group) => group.properties);
  const source = fs.readFileSync(path.join(root, 'server/worker/device_attributes.c'), 'utf8');
  const table = source.slice(source.indexOf('members[] = {'));
  const members = [...table.matchAll(/^ {4}\{"(\w+)",/gm)].map((match) => match[1]);
  assert.deepEqual(properties.map(({ name }) => name).sort(), members.sort());
  for (const name of Object.keys(fixture('devices').devices[0])) {
    assert.ok(name === 'unavailable' || members.includes(name), name);
  }
  for (const { label } of [...groups, ...properties]) assert.doesNotMatch(label, KEY);
  for (const { meaning } of properties) assert.match(meaning, / .*[."]$/);
  assert.deepEqual(
    groups.find(({ name }) => name === 'shared').properties.map(({ name }) => name),
    [
      'max_shared_per_block',
      'max_shared_per_block_optin',
      'shared_per_sm_max',
      'reserved_shared_per_block',
    ],
  );
});
