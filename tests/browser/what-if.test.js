// Advice, waves, the pin and the Compare view.
import assert from 'node:assert/strict';
import {
  box,
  follow,
  LAUNCH,
  param,
  pickGpu,
  press,
  sees,
  settled,
  showsOccupancy,
  usePage,
} from './support.js';

const pageTest = usePage({ worker: 'none' });
const cells = (row) => row.locator('td').allTextContents();

pageTest(
  'each piece of advice is true when applied, and Back undoes it',
  async ({ page, open, daemon }) => {
    for (const launch of [
      'gpu=sm_90&threads=256&registers=48&static_shared=40K',
      'gpu=sm_89&threads=32x16&registers=162',
    ]) {
      const { advice } = (await daemon.api('analysis', { query: launch })).body;
      assert.ok(advice.length > 0);
      await open(`?${launch}`);
      for (const { message, warps_per_sm } of advice) {
        await page
          .locator('.advice li', { hasText: message.split('. ')[0] })
          .getByRole('button')
          .click();
        await page
          .locator('.figure')
          .getByText(new RegExp(`^${warps_per_sm} of`))
          .waitFor();
        await settled(page);
        await page.goBack();
        assert.equal(new URL(page.url()).search, `?${launch}`);
      }
    }
  },
);

pageTest(
  'headroom, cautions, block sizes and CUDA that copies on plain HTTP',
  async ({ page, open, daemon }) => {
    const { body } = await daemon.api('analysis', { query: LAUNCH });
    await page.addInitScript('delete Navigator.prototype.clipboard');
    await open(LAUNCH);
    await sees(page, body.headroom.message);
    await page.locator('.cautions summary').click();
    await sees(page, body.cautions[0].message);

    await page.getByRole('button', { name: 'Copy' }).first().click();
    await sees(page, 'Copied');
    await press(page, 'Share');
    await box(page, 'Note').press('ControlOrMeta+V');
    assert.equal(await box(page, 'Note').inputValue(), body.cuda.lines[0].text);
    await press(page, 'Close');

    await press(page, 'Use 640 threads');
    await sees(page, '2 blocks fit');
  },
);

pageTest('resident blocks and the grid stay apart, whatever its size', async ({ page, open }) => {
  const tiles = () => page.locator('.waves dt + dd').allTextContents();
  await open('?gpu=Tesla C1060&threads=256&registers=10&static_shared=16000&grid=1000');
  await sees(page, '34 waves');
  assert.deepEqual(await tiles(), ['30 blocks', '1,000 blocks', '10 blocks']);
  assert.equal(await page.locator('.strip i').count(), 34);
  await sees(page, '65,535 × 65,535 × 1');
  await press(page, 'Use a grid of 990');
  await sees(page, '33 waves');
  assert.equal(await page.locator('.strip .partial').count(), 0);
  await box(page, 'Static shared memory').fill('16384');
  await showsOccupancy(page, '0%');
  assert.deepEqual(await tiles(), ['0 blocks', '990 blocks']);

  await open(`${LAUNCH}&grid=2000000000`);
  await press(page, 'Enter the number of SMs');
  await page.keyboard.insertText('132');
  await sees(page, '3,030,304 waves');
  assert.equal(await page.locator('.strip i').count(), 9);
  await box(page, 'Blocks in the grid').fill('100');
  await sees(page, '15.2% of a full wave');
});

pageTest(
  'a pin shows before and after, and lives in the address',
  { expected: /status of 400/ },
  async ({ page, open }) => {
    const row = (name) => cells(page.locator('.pinned').getByRole('row', { name }));
    await open(LAUNCH);
    await press(page, 'Pin to compare');
    await box(page, 'Registers per thread').fill('32');
    await box(page, 'Static shared memory').fill('1K');
    await page.waitForURL(/static_shared=1K/);
    await page.reload();
    await showsOccupancy(page, '100%');
    assert.deepEqual(await row('Occupancy'), ['62.5%', '100%']);
    assert.deepEqual(await row('Registers per thread'), ['48', '32']);
    await press(page, 'Restore pinned');
    await showsOccupancy(page, '62.5%');
    assert.equal(param(page, 'static_shared'), null);

    await open(`${LAUNCH}&pin=nonsense`);
    await sees(page, 'The pinned launch cannot be read');
    await showsOccupancy(page, '62.5%');
    await press(page, 'Unpin');
    assert.equal(param(page, 'pin'), null);
  },
);

pageTest(
  'Compare shows where a launch runs and why it fails, and opens a row',
  { expected: /status of 400/ },
  async ({ page, open }) => {
    const rows = page.locator('.comparison tbody tr');
    await open(`${LAUNCH}&view=compare&gpus=nonesuch`);
    await page
      .locator('.comparison')
      .getByRole('alert')
      .getByText(/nonesuch/)
      .waitFor();
    await press(page, 'Remove nonesuch');
    await box(page, 'Threads per block').fill('1024');
    await rows.filter({ hasText: 'sm_13' }).getByText(/512/).waitFor();
    assert.equal(await rows.count(), 30);
    assert.deepEqual(await cells(rows.first()), ['50%', '1', 'Registers']);

    for (const name of ['GeForce RTX 4090', 'Tesla C1060']) await pickGpu(page, 'Add a GPU', name);
    await sees(page, 'runs on 2 of 3, and fails on 1');
    assert.equal(param(page, 'gpus'), 'GeForce RTX 4090,Tesla C1060');
    await follow(page, 'GeForce RTX 4090');
    await showsOccupancy(page, '66.7%');
  },
);

pageTest('the heat map answers to the pointer and the keyboard', async ({ page, open }) => {
  const chart = page.locator('.heat .chart');
  const tip = () => chart.locator('.tip div').allTextContents();
  await open(`${LAUNCH}&view=compare`);
  await chart.locator('.here').waitFor();
  await chart.press('ArrowDown');
  assert.deepEqual((await tip()).slice(0, 2), [
    '6 blocks · 75%',
    '256 threads, 33 to 40 registers',
  ]);
  for (const key of ['ArrowLeft', 'Enter']) await chart.press(key);
  assert.deepEqual([param(page, 'threads'), param(page, 'registers')], ['224', '40']);
  await settled(page);

  const position = { x: (await chart.boundingBox()).width - 18, y: 12 };
  await chart.hover({ position });
  assert.equal((await tip())[0], 'Cannot run');
  await chart.click({ position });
  assert.deepEqual([param(page, 'threads'), param(page, 'registers')], ['1024', '255']);
});
