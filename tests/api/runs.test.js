import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  callsOf,
  eventually,
  fixture,
  hasEnded,
  holdRuns,
  startWithStandIn,
  steer,
} from '../support/stand-in.js';

const LATENCY = { probe: 'latency' };
const QUEUE_LIMIT = 16;

const start = async ({ api }, body = LATENCY) => (await api('runs', { body })).body;
const finish = async ({ api }, body = LATENCY) => (await api('runs?wait=20', { body })).body;
const get = async ({ api }, { id }, wait = 0) => (await api(`runs/${id}?wait=${wait}`)).body;
const cancel = async ({ api }, { id }) => (await api(`runs/${id}/cancel`, { method: 'POST' })).body;
const halfway = (daemon, run) => eventually(async () => (await get(daemon, run)).progress === 0.5);

test('each probe is described in words, and accepts its own defaults', async (t) => {
  const daemon = await startWithStandIn(t);
  const { probes } = (await daemon.api('probes')).body;
  const { results } = (await daemon.api('runs/recorded')).body;
  assert.deepEqual(
    probes.map(({ name }) => name),
    results.map(({ probe }) => probe),
  );
  for (const { name, title, question, parameters } of probes) {
    assert.doesNotMatch(title, /^probe\./);
    assert.match(question, /\?$/);
    for (const { description } of parameters) assert.match(description, / .*\.$/);
    const defaults = Object.fromEntries(parameters.map((each) => [each.name, each.default]));
    assert.equal((await finish(daemon, { probe: name, parameters: defaults })).status, 'done');
  }
});

test("a finished run holds the worker's findings, and survives kill -9", async (t) => {
  const daemon = await startWithStandIn(t);
  const { status, body: run } = await daemon.api('runs?wait=20', { body: LATENCY });
  assert.deepEqual([status, run.status, run.progress, run.error], [200, 'done', 1, null]);
  for (const member of [
    'figures',
    'figure_labels',
    'series',
    'verdict',
    'conclusive',
    'environment',
  ]) {
    assert.deepEqual(run[member], fixture('latency')[member], member);
  }
  assert.equal(run.sentences, undefined);
  assert.ok(run.created_at <= run.started_at && run.started_at <= run.finished_at);
  await daemon.stop('SIGKILL');
  await daemon.start();
  assert.deepEqual(await get(daemon, run), run);
  assert.deepEqual(await cancel(daemon, run), run);
});

test('the worker gets the device and the parameters in canonical form', async (t) => {
  const daemon = await startWithStandIn(t, { host: 'two' });
  const parameters = { threads: '16x8', dynamic_shared: '48K', opt_in: false };
  const run = await finish(daemon, { probe: 'residency', device: 1, parameters });
  assert.deepEqual([run.device, run.parameters.threads, run.parameters.registers], [1, 128, 32]);
  const [{ args }] = callsOf(daemon, 'run');
  assert.deepEqual(args.slice(0, 5), ['run', 'residency', '--device', '1', '--progress']);
  for (const word of ['block_dims=[16,8,1]', 'dynamic_shared=49152', 'opt_in=false']) {
    assert.ok(args.includes(word), word);
  }
  assert.doesNotMatch(args.join(' '), /null/);
});

test('a run that outlasts the wait is a 202 that can be followed to its end', async (t) => {
  const daemon = await startWithStandIn(t);
  const release = holdRuns(daemon);
  const { status, headers, body: run } = await daemon.api('runs?wait=0.05', { body: LATENCY });
  assert.deepEqual([status, run.figures, run.finished_at], [202, null, null]);
  assert.equal(headers.get('location'), `${daemon.url}/api/v1/runs/${run.id}`);
  await halfway(daemon, run);
  assert.equal((await daemon.api('runs')).body.runs[0].progress, 0.5);
  const ended = get(daemon, run, 20);
  release();
  assert.equal((await ended).status, 'done');
});

test('runs take turns on one GPU, and do not wait for another', async (t) => {
  const daemon = await startWithStandIn(t, { host: 'two' });
  const release = holdRuns(daemon);
  const runs = [await start(daemon), await start(daemon), await start(daemon)];
  await halfway(daemon, runs[0]);
  await halfway(daemon, await start(daemon, { ...LATENCY, device: 1 }));
  assert.equal((await get(daemon, runs[1])).status, 'queued');
  release();
  const [first, second, third] = await Promise.all(runs.map((run) => get(daemon, run, 20)));
  assert.equal(third.status, 'done');
  assert.ok(first.finished_at <= second.started_at && second.finished_at <= third.started_at);
});

test('a full queue refuses a run without storing it, until there is room', async (t) => {
  const daemon = await startWithStandIn(t);
  holdRuns(daemon);
  for (let i = 0; i < QUEUE_LIMIT; i++) await start(daemon);
  const { status, headers, body } = await daemon.api('runs', { body: LATENCY });
  assert.deepEqual([status, body.code, headers.get('retry-after')], [429, 'queue_full', '2']);
  await cancel(daemon, { id: 5 });
  assert.equal((await start(daemon)).id, QUEUE_LIMIT + 1);
});

test('a cancelled run never starts, or loses its worker, and the next goes on', async (t) => {
  const daemon = await startWithStandIn(t, { run: 'hang' });
  const [running, queued, next] = [await start(daemon), await start(daemon), await start(daemon)];
  await halfway(daemon, running);
  steer(daemon, { run: 'normal' });
  const skipped = await cancel(daemon, queued);
  assert.deepEqual([skipped.status, skipped.started_at], ['cancelled', null]);
  const cut = await cancel(daemon, running);
  assert.deepEqual([cut.status, cut.progress, cut.error], ['cancelled', 0.5, null]);
  assert.ok(hasEnded(callsOf(daemon, 'run')[0].pid));
  assert.equal((await get(daemon, next, 20)).status, 'done');
  assert.equal(callsOf(daemon, 'run').length, 2);
});

test('a worker that goes wrong gives a failed run with the cause', async (t) => {
  const daemon = await startWithStandIn(t);
  for (const [behaviour, code, message] of [
    ['crash', 'worker_crashed', /signal 9.* Its last message was "about to fall over"/],
    ['exit', 'worker_crashed', /status 3/],
    ['silent', 'bad_output', /without printing/],
    ['rubbish', 'bad_output', /"<b>oops\? ", which is not a JSON object/],
    ['flood', 'bad_output', /more than 2 MiB/],
    ['misshapen', 'bad_output', /"figures" is missing or malformed/],
    ['error', 'out_of_memory', /^The GPU is full\.$/],
    ['keyedError', 'gpu_too_old', /6\.1.*7\.5/],
  ]) {
    steer(daemon, { run: behaviour });
    const { status, error, figures } = await finish(daemon);
    assert.deepEqual([status, error.code, figures], ['failed', code, null], behaviour);
    assert.match(error.message, message);
  }
  steer(daemon, {});
  assert.equal((await finish(daemon)).status, 'done');
});

for (const signal of ['SIGTERM', 'SIGKILL']) {
  test(`${signal} leaves no worker, and the runs that it cut off have failed`, async (t) => {
    const daemon = await startWithStandIn(t, { run: 'hang' });
    const runs = [await start(daemon), await start(daemon)];
    await halfway(daemon, runs[0]);
    const [{ pid }] = callsOf(daemon, 'run');
    await daemon.stop(signal);
    await eventually(() => hasEnded(pid));
    await daemon.start();
    for (const run of runs) {
      const { status, error } = await get(daemon, run);
      assert.deepEqual([status, error.code], ['failed', 'interrupted']);
    }
  });
}

test('stopping answers a client that is waiting for a run', async (t) => {
  const daemon = await startWithStandIn(t, { run: 'hang' });
  const waiting = daemon.api('runs?wait=300', { body: LATENCY });
  await eventually(() => callsOf(daemon, 'run').length);
  const [{ body }] = await Promise.all([waiting, daemon.stop()]);
  assert.equal(body.error.code, 'interrupted');
});

test('runs are listed newest first, by probe and by page, without their series', async (t) => {
  const daemon = await startWithStandIn(t);
  for (const probe of ['latency', 'residency', 'latency']) await finish(daemon, { probe });
  const list = async (query) => (await daemon.api('runs', { query })).body;
  const ids = ({ runs }) => runs.map(({ id }) => id);
  assert.deepEqual(ids(await list({})), [3, 2, 1]);
  const first = await list({ probe: 'latency', limit: 1 });
  const second = await list({ probe: 'latency', limit: 1, cursor: first.next_cursor });
  assert.deepEqual([ids(first), ids(second), second.next_cursor], [[3], [1], null]);
  assert.deepEqual(first.runs[0].figures, fixture('latency').figures);
  assert.ok(!('series' in first.runs[0]));
});

test('bad requests name their field, even with no GPU', async (t) => {
  const { api } = await startWithStandIn(t, { host: 'none' });
  for (const [route, body, code, field] of [
    ['runs', {}, 'missing_field', 'probe'],
    ['runs', { probe: 'latncy' }, 'unknown_probe', 'probe'],
    ['runs', { probe: 7 }, 'invalid_field', 'probe'],
    ['runs', { ...LATENCY, devise: 0 }, 'unknown_field', 'devise'],
    ['runs', { ...LATENCY, device: -1 }, 'invalid_field', 'device'],
    ['runs', { ...LATENCY, device: 2 ** 32 }, 'invalid_field', 'device'],
    ['runs', { ...LATENCY, parameters: [] }, 'invalid_field', 'parameters'],
    ['runs', { ...LATENCY, parameters: { max_bytes: 1 } }, 'invalid_field', 'max_bytes'],
    ['runs', { probe: 'residency', parameters: { threads: 0 } }, 'invalid_field', 'threads'],
    ['runs', { probe: 'residency', parameters: { gpu: 'sm_90' } }, 'unknown_field', 'gpu'],
    ['runs?probe=latncy', undefined, 'unknown_probe', 'probe'],
    ...['-1', '301', 'nan', '1s', '1.2.3'].map((wait) => [
      `runs?wait=${wait}`,
      LATENCY,
      'invalid_field',
      'wait',
    ]),
  ]) {
    const reply = await api(route, { body });
    assert.deepEqual([reply.status, reply.body.code, reply.body.field], [400, code, field], route);
  }
  assert.equal((await api('runs', { body: LATENCY })).status, 503);
  assert.deepEqual((await api('runs')).body.runs, []);
});

test('a run or a device that does not exist is a 404', async (t) => {
  const { api } = await startWithStandIn(t);
  for (const id of ['1', '0', 'latest', '9'.repeat(30)]) {
    assert.equal((await api(`runs/${id}?wait=20`)).status, 404);
    assert.equal((await api(`runs/${id}/cancel`, { method: 'POST' })).status, 404);
  }
  assert.equal(
    (await api('runs', { body: { ...LATENCY, device: 1 } })).body.code,
    'unknown_device',
  );
});
