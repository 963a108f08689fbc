import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startDaemon } from '../support/daemon.js';

const launch = { gpu: 'sm_90', threads: 256, registers: 48, static_shared: 16384 };

async function start(t, options) {
  const daemon = await startDaemon(options);
  t.after(() => daemon.stop());
  return daemon;
}

test('the same content has the same id, in every release', async (t) => {
  const daemon = await start(t);
  const first = await daemon.api('shares', { body: { title: '共享内存', launch } });
  const respelled = { ...launch, gpu: '9.0', static_shared: '16K', barriers: 1, threads: '256x1' };
  const again = await daemon.api('shares', { body: { launch: respelled, title: '共享内存' } });
  assert.deepEqual([first.status, again.status], [201, 200]);
  assert.deepEqual(again.body, first.body);
  assert.equal(first.body.url, `${daemon.url}/s/c2xc6njwrnw1dxcz`);
});

test('any difference makes another id', async (t) => {
  const daemon = await start(t);
  const bodies = [
    { launch },
    { launch, title: 'a' },
    { launch, note: 'a' },
    { launch: { ...launch, threads: '16x16' } },
    { launch: { ...launch, carveout: 0 } },
  ];
  const replies = await Promise.all(bodies.map((body) => daemon.api('shares', { body })));
  assert.equal(new Set(replies.map(({ body }) => body.id)).size, bodies.length);
});

test('what was acknowledged survives kill -9, with its text as written', async (t) => {
  const daemon = await start(t);
  const text = { title: `</script>'); DROP TABLE shares; --`, note: 'two\nlines {blocks} %s' };
  const { id } = (await daemon.api('shares', { body: { ...text, launch } })).body;
  await daemon.stop('SIGKILL');
  await daemon.start();
  const { title, note, result } = (await daemon.api(`shares/${id}`)).body;
  assert.deepEqual({ title, note }, text);
  assert.equal(result.blocks_per_sm, 5);
});

test('a share made on device:0 opens where there is no GPU', async (t) => {
  const host = await startDaemon({ worker: 'stand-in' });
  const body = { launch: { ...launch, gpu: 'device:0' } };
  const { id } = (await host.api('shares', { body })).body;
  const device = (await host.api('devices/0')).body;
  await host.stop();

  const saved = (await (await start(t, { db: host.db })).api(`shares/${id}`)).body;
  assert.deepEqual([saved.launch.gpu.name, saved.launch.gpu.sm_count], [device.name, 132]);
  assert.equal(saved.result.blocks_per_sm, 5);
  assert.doesNotMatch(JSON.stringify(saved), /device:0|uuid|pci/i);
});

test('the list pages from newest to oldest', async (t) => {
  const daemon = await start(t);
  for (const title of 'abc') await daemon.api('shares', { body: { title, launch } });
  const first = (await daemon.api('shares?limit=2')).body;
  const second = (await daemon.api(`shares?limit=2&cursor=${first.next_cursor}`)).body;
  assert.equal([...first.shares, ...second.shares].map(({ title }) => title).join(''), 'cba');
  assert.equal(second.next_cursor, null);
});

test('a link is the page, under the public URL', async (t) => {
  const daemon = await start(t, { args: ['--public-url', 'https://gpu.example/fit/'] });
  const { id, url } = (await daemon.api('shares', { body: { launch } })).body;
  assert.equal(url, `https://gpu.example/fit/s/${id}`);
  assert.match(await (await fetch(`${daemon.url}/s/${id}`)).text(), /<base href="\.\.\/"/);
  assert.equal((await fetch(`${daemon.url}/s/${id}x`)).status, 404);
  assert.match((await daemon.api('shares/nope')).body.detail, /no saved link "nope"/);
});

test('a link still opens with the punctuation that a forum adds to it', async (t) => {
  const daemon = await start(t);
  const { url } = (await daemon.api('shares', { body: { launch } })).body;
  const cases = {
    '.': '',
    '/': '',
    ').': '',
    '。': '',
    '.md,': '.md',
    '/?lang=zh-CN': '?lang=zh-CN',
  };
  for (const [typed, meant] of Object.entries(cases)) {
    const reply = await fetch(url + typed);
    assert.deepEqual([reply.status, reply.url], [200, url + meant]);
  }
});

test('a bad share is refused and nothing is stored', async (t) => {
  const daemon = await start(t);
  const cases = [
    [{ title: 'x' }, /launch is missing/],
    [{ titel: 'x', launch }, /Did you mean title\?/],
    [{ title: '字'.repeat(201), launch }, /at most 200 characters/],
    [{ title: 7, launch }, /title cannot be 7/],
    ['', /empty/],
    ['[]', /JSON object/],
    ['{"title":"a","title":"b"}', /duplicate/],
    ['['.repeat(5000), /nested more than 32/],
    [Buffer.from('{"title":"\xff"}', 'latin1'), /not valid JSON/],
  ];
  for (const [body, detail] of cases) {
    const reply = await daemon.api('shares', { body });
    assert.equal(reply.status, 400);
    assert.match(reply.body.detail, detail);
  }
  assert.deepEqual((await daemon.api('shares')).body.shares, []);
});
