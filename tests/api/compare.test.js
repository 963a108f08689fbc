import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { startDaemon } from '../support/daemon.js';

const daemon = await startDaemon();
after(() => daemon.stop());

const launch = { threads: 256, registers: 32 };
const compare = async (query) =>
  (await daemon.api('compare', { query: { ...launch, ...query } })).body.results;

test('an SM count describes the launch’s own GPU, or else those without one', async () => {
  const counts = async (query) =>
    (await compare({ sm_count: 132, gpus: 'jetson nano,sm_80', ...query })).map((r) => r.sm_count);
  assert.deepEqual(await counts({ gpu: 'sm_90' }), [132, 1, null]);
  assert.deepEqual(await counts({}), [1, 132]);
});

test('a null or empty gpu is the same as none, also in a share', async () => {
  const expected = await compare({ gpus: 'sm_80' });
  assert.deepEqual(await compare({ gpu: '', gpus: 'sm_80' }), expected);
  for (const gpu of [null, '']) {
    const comparison = { launch: { ...launch, gpu }, gpus: ['sm_80'] };
    assert.deepEqual((await daemon.api('compare', { body: comparison })).body.results, expected);
    const { body } = await daemon.api('shares', { body: { comparison } });
    assert.equal((await daemon.api(`shares/${body.id}`)).body.comparison.launch.gpu, undefined);
  }
});

test('every reason for failing is given', async () => {
  const query = { threads: 512, registers: 156, dynamic_shared: '60K', gpus: 'sm_61,sm_80' };
  const reasons = async (more) =>
    (await compare({ ...query, ...more })).map(({ result: { failure } }) =>
      [failure, ...failure.others].map(({ code }) => code).join(),
    );
  const registers = 'too_many_registers_per_block';
  assert.deepEqual(await reasons({}), [`${registers},shared_too_large`, registers]);
  assert.equal(
    (await reasons({ opt_in: false, grid: '1x70000' }))[1],
    `${registers},opt_in_required,grid_dimension_too_large`,
  );
});

test('an equal split of the cache is advised on Kepler, and not on Fermi, which has none', async () => {
  for (const [gpu, expected] of [
    ['sm_20', 'shared'],
    ['sm_35', 'equal'],
  ]) {
    const query = { gpu, threads: 256, registers: 16, static_shared: '8K', cache_preference: 'l1' };
    const { advice } = (await daemon.api('analysis', { query })).body;
    assert.equal(advice[0].changes.cache_preference, expected);
  }
});
