import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { after, test } from 'node:test';
import { startDaemon } from '../support/daemon.js';
import { root } from '../support/paths.js';

const daemon = await startDaemon();
after(() => daemon.stop());

test('a cut of registers comes last, says that it is untested, and gives the command to test it', async () => {
  const query = { gpu: 'rtx 4090', threads: 512, registers: 72, dynamic_shared: 1024 };
  const { advice } = (await daemon.api('analysis', { query })).body;
  assert.deepEqual(
    advice.map(({ changes }) => changes.registers),
    [undefined, 64, 40],
  );
  assert.equal(advice[0].tune_command, null);
  const command = 'warpfit tune FILE.cu --time --gpu sm_89 --threads 512 --dynamic-shared 1024';
  assert.equal(advice[1].tune_command, command);
  assert.ok(advice[1].message.includes('untested') && advice[1].message.endsWith(command));
  assert.match(advice[2].message, /So deep a cut usually spills/);
});

test('a kernel that spills already is not told to cut registers', async () => {
  const query = { gpu: 'rtx 4090', threads: 512, registers: 72, spill_bytes: 8 };
  const { advice, cautions } = (await daemon.api('analysis', { query })).body;
  assert.deepEqual(
    advice.map(({ kind }) => kind),
    ['block_size'],
  );
  assert.ok(cautions.some(({ code }) => code === 'spills_already'));
});

const nvcc = execFileSync(path.join(root, 'scripts/find-nvcc.sh'), { encoding: 'utf8' }).trim();
const usual = { gpu: 'h100 sxm5', threads: 256, registers: 48, static_shared: 16384 };
const analyse = async (changes) =>
  (await daemon.api('analysis', { body: { ...usual, ...changes } })).body;
const changesOf = async (changes) => (await analyse(changes)).advice.map((tip) => tip.changes);

test('advice gives the next block, the best occupancy and the headroom', async () => {
  const { advice, headroom, cuda, cautions } = await analyse();
  assert.deepEqual(
    advice.map((tip) => [tip.message, ...tip.cuda_lines]),
    [
      [
        'Use 40 registers for 6 blocks (75%). This cut is untested. To test it, run: warpfit tune FILE.cu --time --gpu sm_90 --threads 256',
        '__launch_bounds__(256, 6)',
      ],
      [
        'Use 32 registers for 8 blocks (100%). So deep a cut usually spills and can be many times slower, and this one is untested. To test it, run: warpfit tune FILE.cu --time --gpu sm_90 --threads 256',
        '__launch_bounds__(256, 8)',
      ],
    ],
  );
  assert.deepEqual([headroom.registers, headroom.shared_bytes, cuda.register_cap], [0, 29184, 48]);
  assert.equal(cautions[0].code, 'spills');
  assert.deepEqual(await changesOf({ registers: 32 }), []);
});

test('two resources that limit together are changed together', async () => {
  const [next] = await changesOf({ registers: 64, static_shared: 0, dynamic_shared: '50K' });
  assert.deepEqual(next, { registers: 48, dynamic_shared: 45568 });
});

test('a launch that cannot run gets the nearest ones that can', async () => {
  assert.deepEqual(await changesOf({ gpu: '8.9', threads: 512, registers: 162 }), [
    { threads: 384, block_dims: [384, 1, 1] },
    { registers: 128 },
  ]);
  assert.deepEqual(await changesOf({ static_shared: 0, dynamic_shared: 50000, opt_in: false }), [
    { opt_in: true },
    { dynamic_shared: 49152 },
  ]);
  assert.deepEqual(await changesOf({ static_shared: 50000 }), [
    { static_shared: 0, dynamic_shared: 50000 },
    { static_shared: 49152 },
  ]);
});

test('changes apply to a canonical launch, and every message is filled in', async () => {
  const cases = [
    { threads: '64x32', barriers: 20, parameter_bytes: 40000, grid: '0x70000' },
    { gpu: '3.5', cache_preference: 'l1', static_shared: '8K' },
    { threads: 64, carveout: 10, static_shared: 0, shared_per_thread: 128, barriers: 4 },
  ];
  for (const changes of cases) {
    const { launch, advice } = await analyse(changes);
    assert.ok(advice.length > 0);
    for (const tip of advice) {
      const tried = await analyse({ ...launch, ...tip.changes });
      assert.equal(tried.result.blocks_per_sm, tip.blocks_per_sm);
      assert.doesNotMatch(tip.message, /[{}]|change\./);
    }
  }
});

test('a large tile is called normal, and gets its opt-in and carveout calls', async () => {
  const { cautions, cuda } = await analyse({ dynamic_shared: '180K', carveout: 90 });
  assert.equal(cautions[0].code, 'large_block');
  assert.match(cuda.lines[1].text, /MaxDynamicSharedMemorySize, 184320\);$/);
  assert.match(cuda.lines[2].text, /PreferredSharedMemoryCarveout, 90\);$/);
});

test('ptxas derives the same register cap from the launch bounds', { skip: !nvcc }, async () => {
  const launches = [
    { threads: 256, registers: 41 },
    { threads: 96, registers: 70 },
    { threads: 288, registers: 150 },
  ];
  const caps = [];
  let source = '';
  for (const [i, launch] of launches.entries()) {
    const { cuda } = await analyse({ ...launch, static_shared: 0 });
    caps.push(cuda.register_cap);
    source += `extern "C" __global__ void ${cuda.lines[0].text} k${i}(volatile float *p) {
      float v[200];
      _Pragma("unroll") for (int i = 0; i < 200; i++) v[i] = p[i];
      _Pragma("unroll") for (int i = 0; i < 200; i++) p[i] = v[199 - i]; }\n`;
  }
  fs.writeFileSync(path.join(daemon.directory, 'k.cu'), source);
  const { stderr } = spawnSync(nvcc, ['-arch=sm_90', '-cubin', '-Xptxas', '-v', 'k.cu'], {
    cwd: daemon.directory,
    encoding: 'utf8',
  });
  const used = (i) => Number(new RegExp(`'k${i}'[^]*?Used (\\d+)`).exec(stderr)[1]);
  assert.deepEqual([...caps.keys()].map(used), caps);
});

test('shared memory caps the resident blocks of a Tesla C1060, not its grid', async () => {
  const launch = { gpu: 'Tesla C1060', registers: 10, static_shared: 16000, grid: 1000 };
  const { result, waves } = await analyse(launch);
  assert.deepEqual([result.blocks_per_sm, waves.blocks_at_once, waves.count], [1, 30, 34]);
  assert.match(waves.detail, /10 blocks and fills 33\.3%.*990 or 1,020/);
  const full = await analyse({ ...launch, static_shared: 16384 });
  assert.deepEqual([full.result.blocks_per_sm, full.waves], [0, null]);
});

test('waves need an SM count, and say when a grid is too small', async () => {
  assert.equal((await analyse({ gpu: 'sm_90', grid: 100 })).waves, null);
  assert.equal((await analyse({ gpu: 'sm_90', sm_count: 10, grid: 100 })).waves.count, 2);
  assert.match((await analyse({ grid: 100 })).waves.detail, /32 SMs get no block.* 660 /);
  assert.equal((await analyse()).waves.count, null);
});

test('a comparison covers every architecture, or the GPUs named', async () => {
  const query = { threads: 1024, registers: 32, dynamic_shared: '100K' };
  const all = (await daemon.api('compare', { query })).body.results;
  assert.equal(all.length, (await daemon.api('architectures')).body.architectures.length);
  assert.deepEqual(
    all.filter((row) => !row.result.failure).map((row) => row.compute_capability),
    ['8.0', '8.7', '9.0', '10.0', '10.3', '11.0'],
  );
  const named = await daemon.api('compare', { query: { ...query, gpu: 'l4', gpus: 'a30, L4' } });
  assert.deepEqual(
    named.body.results.map((row) => row.gpu),
    ['L4', 'A30'],
  );
  for (const gpus of [[], Array(128).fill('l4'), 7]) {
    assert.equal((await daemon.api('compare', { body: { launch: query, gpus } })).status, 400);
  }
});

test('the heat map has a row for each register step', async () => {
  const map = (await daemon.api('heatmap', { query: usual })).body;
  const [row, column] = [map.registers.to.indexOf(48), map.threads.indexOf(256)];
  assert.deepEqual([map.registers.from[row], map.registers.to.at(-1)], [41, 255]);
  assert.deepEqual([map.blocks_per_sm[row][column], map.warps_per_sm[row][column]], [5, 40]);
});
