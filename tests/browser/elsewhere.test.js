// Runs from other hosts, recorded or imported, on a host with no GPU.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { laterRun } from '../support/later-run.js';
import { follow, param, PHONE, sees, usePage } from './support.js';

const pageTest = usePage({ worker: 'none' });

async function download(page, format) {
  const [file] = await Promise.all([
    page.waitForEvent('download'),
    follow(page, `Download as ${format}`),
  ]);
  return readFileSync(await file.path(), 'utf8');
}

async function drop(page, text) {
  const dataTransfer = await page.evaluateHandle((content) => {
    const transfer = new globalThis.DataTransfer();
    transfer.items.add(new File([content], 'job.json'));
    return transfer;
  }, text);
  await page.dispatchEvent('.probes', 'drop', { dataTransfer });
}

pageTest(
  'a visitor explores every plot of the recording, on a phone',
  PHONE,
  async ({ page, open, daemon }) => {
    const { results } = (await daemon.api('runs/recorded')).body;
    const { probes } = (await daemon.api('probes')).body;
    await open('?view=probes');
    await sees(page, 'Recorded elsewhere');
    assert.equal(await page.locator('.lacking').count(), 0);
    assert.equal(await page.evaluate('document.documentElement.scrollWidth'), 390);
    for (const { name, title } of probes) {
      const { verdict, series } = results.find(({ probe }) => probe === name);
      await page.locator('.menu').getByRole('link', { name: title, exact: true }).click();
      await page.locator('.finding').getByText(verdict).waitFor();
      await sees(page, 'Recorded elsewhere');
      assert.equal(await page.locator('.chart[aria-valuetext]').count(), series.length, name);
      assert.doesNotMatch(await page.locator('.plots').innerHTML(), /NaN|undefined|Infinity/, name);
      assert.equal(await page.evaluate('document.documentElement.scrollWidth'), 390, name);
    }
  },
);

pageTest(
  'another GPU’s run is imported, marked, and overlaid on the recording',
  { expected: /status of 400/ },
  async ({ page, open }) => {
    await open('?view=probes&probe=latency');
    assert.match(await download(page, 'CSV'), /4096/);
    const run = JSON.parse(await download(page, 'JSON'));
    run.environment.gpu = '<b>Other</b>';
    run.figures.dram_cycles *= 1.5;
    for (const { x } of run.series) x.values = x.values.map((value) => value * 1.5);

    const buffer = Buffer.from(JSON.stringify({ ...run, figures: 7 }));
    await page
      .locator('[type=file]')
      .setInputFiles({ name: 'bad.json', mimeType: 'text/plain', buffer });
    await sees(page, /bad\.json was not imported\..*figures/);
    await drop(page, JSON.stringify(run));
    await sees(page, /Imported run \d+ · <b>Other<\/b>/);
    await page.locator('.history').getByText('Imported').waitFor();

    const id = param(page, 'run');
    await follow(page, 'Recorded H100');
    await sees(page, 'Recorded elsewhere');
    await page.getByLabel('Compare with', { exact: true }).selectOption(id);
    await page.reload();
    await page.getByRole('row', { name: /DRAM latency.*cycles.*\+50%/ }).waitFor();
    assert.equal(await page.locator('.plot g.other').count(), run.series.length);
    await page.locator('.plot .chart').first().press('Home');
    assert.match(await page.locator('.tip:visible').textContent(), /4 KiB.*other run.* at 6 KiB/);
    await page.goBack();
    await page.locator('.finding .tiles').waitFor();
  },
);

pageTest(
  'a probe from a later release shows in its profile, alone and in a share',
  async ({ page, open, daemon }) => {
    async function seesAtomics() {
      await page.locator('.finding').getByText('Atomics take 7 picojoules.').waitFor();
      await sees(page, 'This warpfit does not have this probe');
      await sees(page, '7 pj');
      await sees(page, 'The plot “Contention map” was left out');
      await sees(page, '{"level":"gpu"}');
      assert.equal(await page.locator('.chart[aria-valuetext]').count(), 1);
      assert.equal(await page.locator('.menu [aria-current=true]').textContent(), 'atomics');
      assert.equal(await page.locator('.launcher button').count(), 0);
    }
    await open('?view=probes');
    await sees(page, 'Recorded elsewhere');
    await drop(page, JSON.stringify(laterRun()));
    await sees(page, 'No tensor cores.');
    const whole = Number(param(page, 'run'));
    await page.locator('.answers').getByText('Atomics take').click();
    await seesAtomics();

    await drop(page, await download(page, 'JSON'));
    await page.locator('.history li').nth(1).waitFor();
    await seesAtomics();

    const { id } = (await daemon.api('shares', { body: { runs: [whole] } })).body;
    await open(`s/${id}`);
    await page.locator('.menu').getByRole('link', { name: 'atomics' }).click();
    await seesAtomics();
  },
);
