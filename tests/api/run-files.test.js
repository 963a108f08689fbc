// "all", the profile, downloads, imports and the recorded H100.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startDaemon } from '../support/daemon.js';
import { laterRun } from '../support/later-run.js';
import { eventually, fixture, holdRuns, startWithStandIn } from '../support/stand-in.js';

const run = async (daemon, probe, wait = 20) =>
  (await daemon.api('runs', { body: { probe }, query: { wait } })).body;
const names = (runs) => runs.map(({ probe }) => probe);

async function startWithoutGpu(t) {
  const daemon = await startDaemon();
  t.after(() => daemon.stop());
  return daemon;
}

test('"all" holds a run of every probe, and one that fails does not stop the rest', async (t) => {
  const daemon = await startWithStandIn(t, { failing_part: 'latency' });
  const { probes } = (await daemon.api('probes')).body;
  const { id, status, results } = await run(daemon, 'all');
  assert.equal(status, 'done');
  assert.deepEqual(
    names(results),
    probes.map(({ name }) => name),
  );
  assert.deepEqual(names(results.filter((part) => part.error?.code === 'out_of_memory')), [
    'latency',
  ]);
  assert.deepEqual((await daemon.api(`runs/${results[0].id}`)).body, {
    ...results[0],
    part_of: id,
  });
  assert.deepEqual(names((await daemon.api('runs')).body.runs), ['all']);
  assert.equal((await daemon.api('runs?probe=residency')).body.runs[0].id, results[0].id);
});

test('parts appear as they come, and outlast a cancel', async (t) => {
  const daemon = await startWithStandIn(t);
  holdRuns(daemon);
  const { id } = await run(daemon, 'all', 0);
  await eventually(async () => (await daemon.api(`runs/${id}`)).body.results.length === 1);
  const { status, results } = (await daemon.api(`runs/${id}/cancel`, { method: 'POST' })).body;
  assert.deepEqual([status, results.length, results[0].status], ['cancelled', 1, 'done']);
  const { body } = await daemon.api(`runs/${id}/json`);
  assert.match(body.verdict, /cancelled after 1 probe,/);
  const copy = (await daemon.api('runs/import', { body })).body;
  assert.deepEqual([copy.conclusive, copy.results[0].figures], [false, results[0].figures]);
  const csv = await (await fetch(`${daemon.url}/api/v1/runs/${id}/csv`)).text();
  assert.ok(csv.includes(`\n${results[0].probe},`));
});

test('the profile has the latest result of each probe measured on this GPU', async (t) => {
  const daemon = await startWithStandIn(t);
  assert.deepEqual((await daemon.api('profile')).body.results, []);
  const all = await run(daemon, 'all');
  const latency = await run(daemon, 'latency');
  await daemon.api('runs/import', { body: fixture('latency') });
  assert.deepEqual(
    (await daemon.api('profile?device=0')).body.results.map(({ id }) => id),
    all.results.map(({ id, probe }) => (probe === 'latency' ? latency.id : id)),
  );
});

test('the recorded profile opens without a GPU, and says what it is', async (t) => {
  const daemon = await startWithoutGpu(t);
  const { source, results } = (await daemon.api('runs/recorded')).body;
  assert.equal(source, 'recorded');
  assert.equal(results.length, (await daemon.api('probes')).body.probes.length);
  const latency = (await daemon.api('runs/recorded-latency')).body;
  assert.deepEqual([latency.part_of, latency.device], ['recorded', null]);
  assert.match(latency.environment.gpu, /H100/);
  assert.equal((await daemon.api('runs/recorded-nothing')).status, 404);
  assert.deepEqual((await daemon.api('runs')).body.runs, []);
});

test('a download imports as itself, marked as imported, less unknown members', async (t) => {
  const daemon = await startWithoutGpu(t);
  const document = (await daemon.api('runs/recorded/json')).body;
  const padded = structuredClone(document);
  padded.results[0].environment.host = 'node-17';
  const { status, body } = await daemon.api('runs/import', { body: padded });
  assert.equal(status, 201);
  assert.ok([body, ...body.results].every(({ source }) => source === 'imported'));
  assert.deepEqual((await daemon.api(`runs/${body.id}/json`)).body, document);
});

test('a later release’s run imports, downloads and is shared, with its unknown probes', async (t) => {
  const daemon = await startWithoutGpu(t);
  const text = async (route) => (await fetch(`${daemon.url}/${route}`)).text();
  const { status, body } = await daemon.api('runs/import?lang=zh-CN', { body: laterRun() });
  assert.equal(status, 201);
  const [atomics, failed] = body.results.slice(-2);
  assert.deepEqual(
    [atomics.probe, atomics.verdict, atomics.series.length, atomics.omitted_plots],
    ['atomics', 'Atomics take 7 picojoules.', 1, ['Contention map']],
  );
  assert.deepEqual([failed.probe, failed.error.message], ['tensor-cores', 'No tensor cores.']);
  assert.match(await text(`api/v1/runs/${body.id}/csv`), /\natomics,.*,energy,,,,7,pj\r/);

  const document = (await daemon.api(`runs/${atomics.id}/json`)).body;
  const again = (await daemon.api('runs/import', { body: document })).body;
  assert.deepEqual((await daemon.api(`runs/${again.id}/json`)).body, document);

  const share = async (id) => (await daemon.api('shares', { body: { runs: [id] } })).body.id;
  const [whole, part] = [await share(body.id), await share(atomics.id)];
  assert.equal((await daemon.api(`runs/saved-${whole}-0-atomics`)).body.figures.energy, 7);
  assert.match(await text(`s/${whole}.md`), /\| atomics +\|.*7 picojoules/);
  assert.match(await text(`s/${part}.md`), /Energy +\| +7 pj/);
});

test('a document with any fault is refused whole', async (t) => {
  const daemon = await startWithoutGpu(t);
  const document = (await daemon.api('runs/recorded/json')).body;
  const faults = [
    [(part) => (part.format = 2), /"format"/],
    [(part) => (part.probe = 'a"b/c'), /"probe"/],
    [(part) => (part.probe = 'all'), /"results"/],
    [(part) => (part.figures.l1_cycles = '32'), /"figures"/],
    [(part) => part.series[0].lines[0].values.pop(), /"lines"/],
    [(part) => (part.series[0].kind = 7), /"kind"/],
    [(part) => delete part.environment.gpu, /"gpu"/],
    [(part) => (part.results = []), /"results"/],
  ];
  for (const [spoil, detail] of faults) {
    const body = structuredClone(document);
    spoil(body.results.find(({ probe }) => probe === 'latency'));
    const reply = await daemon.api('runs/import', { body });
    assert.equal(reply.status, 400);
    assert.match(reply.body.detail, detail);
  }
  const later = await daemon.api('runs/import', { body: { ...document, format: 2 } });
  assert.match(later.body.detail, /later release/);
  const failed = { error: { code: 'no_driver', message: 'No driver.' } };
  assert.match(
    (await daemon.api('runs/import', { body: failed })).body.detail,
    /failed: No driver/,
  );
  assert.deepEqual((await daemon.api('runs?probe=residency')).body.runs, []);
});

test('the CSV has a row for each number, and no cell that a spreadsheet would run', async (t) => {
  const daemon = await startWithoutGpu(t);
  const document = fixture('latency');
  document.environment.gpu = '=HYPERLINK("x"), y';
  const { id } = (await daemon.api('runs/import', { body: document })).body;
  const reply = await fetch(`${daemon.url}/api/v1/runs/${id}/csv`);
  const [header, ...rows] = (await reply.text()).trimEnd().split('\r\n');
  const start = `latency,"'=HYPERLINK(""x""), y"`;
  const [plot] = document.series;
  assert.match(reply.headers.get('content-disposition'), /warpfit-1\.csv/);
  assert.equal(header, 'probe,gpu,plot,name,x,x_end,x_unit,value,unit');
  assert.ok(rows.includes(`${start},,l1_cycles,,,,${document.figures.l1_cycles},cycles`));
  const [line] = plot.lines;
  assert.ok(
    rows.includes(`${start},${plot.name},${line.name},4096,,bytes,${line.values[0]},cycles`),
  );
  const points = document.series.flatMap(({ lines }) => lines.flatMap(({ values }) => values));
  assert.equal(rows.length, document.figure_labels.length + points.length);
});
