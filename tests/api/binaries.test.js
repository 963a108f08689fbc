// Binaries through `warpfit report`. The oracle is what ptxas -v said as it compiled them.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { build, root, temporaryFolder } from '../support/paths.js';

const fixture = (name) => path.join(root, 'tests/fixtures/binaries', name);
const bytesOf = (name) => fs.readFileSync(fixture(name));
const nvcc = spawnSync(path.join(root, 'scripts/find-nvcc.sh'), { encoding: 'utf8' }).stdout.trim();

/** A path, or bytes for standard input. Gives the document, if any, with `status` and `said`. */
function report(input, ...args) {
  const isPath = typeof input === 'string';
  const { status, stdout, stderr } = spawnSync(
    path.join(build, 'warpfit'),
    ['report', isPath ? input : '-', '--format', 'json', '--lang', 'en', ...args],
    { input: isPath ? '' : input, encoding: 'utf8', maxBuffer: Infinity },
  );
  assert.ok(status === 0 || status === 2, stderr);
  assert.doesNotMatch(stderr, /Sanitizer|runtime error/);
  return { kernels: [], ...JSON.parse(stdout || '{}'), status, said: stdout + stderr };
}

const figures = ({ kernels }) =>
  kernels
    .map(({ code, name, launch, stack_bytes: stack }) =>
      [code, name, launch.registers, launch.static_shared, stack].join(' '),
    )
    .sort();

const PTXAS_RECORD =
  /function '(\w+)' for '(\w+)'\n.*\n +(\d+) bytes stack.*\n.*Used (\d+) reg(?:.* (\d+) bytes smem)?/g;
const figuresOfLog = (log) =>
  [...String(log).matchAll(PTXAS_RECORD)]
    .map(([, name, code, stack, registers, shared = 0]) =>
      [code, name, registers, shared, stack].join(' '),
    )
    .sort();

const byName = ({ kernels }) => Object.fromEntries(kernels.map((kernel) => [kernel.name, kernel]));
const codesOf = ({ kernels }) => [...new Set(kernels.map((kernel) => kernel.code))];
const FATBIN_FIGURES = figuresOfLog(bytesOf('zstd.fatbin.log'));

function write(folder, name, contents) {
  fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
  fs.writeFileSync(path.join(folder, name), contents);
}

function archiveOf(...members) {
  const parts = members.flatMap((bytes) => [
    Buffer.from(`${'member/'.padEnd(48)}${String(bytes.length).padEnd(10)}\`\n`),
    bytes,
    Buffer.from(bytes.length % 2 ? '\n' : ''),
  ]);
  return Buffer.concat([Buffer.from('!<arch>\n'), ...parts]);
}

/** A Windows file whose one section holds the fatbin. */
function windowsFile(kind) {
  const [head, fatbin] = [Buffer.alloc(512), bytesOf('zstd.fatbin')];
  const header = kind === 'program' ? 0x84 : 0;
  const table = kind === 'big object' ? 56 : header + 20;
  if (kind === 'big object') {
    head.write('0000ffff0200648600000000c7a1bad1', 'hex');
    head.writeUInt32LE(1, 44);
  } else head.write('64860100', header, 'hex');
  if (kind === 'program') {
    head.write('MZ');
    head.writeUInt32LE(0x80, 0x3c);
    head.write('PE', 0x80);
  }
  head.write(kind === 'program' ? '.nv_fatb' : '/4', table);
  head.writeUInt32LE(fatbin.length, table + 16);
  head.writeUInt32LE(head.length, table + 20);
  return Buffer.concat([head, fatbin]);
}

for (const name of [
  'lines.cubin',
  'zstd.fatbin',
  'unlinked.o',
  'cuda-12.4.cubin',
  'cuda-12.4-lz4.o',
]) {
  test(`${name} gives the figures that ptxas printed`, () => {
    const document = report(fixture(name));
    assert.ok(document.kernels.length >= 5);
    assert.deepEqual(figures(document), figuresOfLog(bytesOf(`${name}.log`)));
    assert.equal(document.damaged, false);
    assert.deepEqual(
      document.warnings.map(({ code }) => code),
      name === 'unlinked.o' ? ['unlinked_code'] : [],
    );
    for (const { name: kernel, launch, max_threads: bound, file } of document.kernels) {
      assert.equal(bound, { tiled: 256, spilling: 1024 }[kernel] ?? null);
      assert.equal(launch.barriers, kernel === 'tiled' ? 3 : 0);
      assert.equal(file, fixture(name));
    }
  });
}

test("this host's toolkit: an object, and a library linked from -dc code", { skip: !nvcc }, (t) => {
  const cwd = temporaryFolder(t);
  const flags = ['-arch=sm_80', '-Xcompiler', '-fPIC'];
  const { stderr } = spawnSync(
    nvcc,
    [...flags, '-c', '-Xptxas', '-v', fixture('kernels.cu'), '-o', 'k.o'],
    { cwd },
  );
  assert.equal(figuresOfLog(stderr).length, 5, String(stderr));
  assert.deepEqual(figures(report(path.join(cwd, 'k.o'))), figuresOfLog(stderr));

  execFileSync(nvcc, [...flags, '-shared', '-rdc=true', fixture('kernels.cu'), '-o', 'k.so'], {
    cwd,
  });
  const linked = report(path.join(cwd, 'k.so'));
  assert.deepEqual([linked.kernels.length, linked.warnings], [5, []]);
});

test('a cubin gives its cluster size, and the lines that spill', () => {
  const { clustered, spilling, local_array: array } = byName(report(fixture('lines.cubin')));
  const source = String(bytesOf('kernels.cu')).split('\n');

  assert.equal(clustered.launch.cluster, 4);
  // ptxas counts 84 bytes of stores and 84 of loads, and each instruction moves 4.
  assert.match(String(bytesOf('lines.cubin.log')), /84 bytes spill stores, 84 bytes spill loads/);
  assert.equal(spilling.spill_instructions, 42);
  assert.deepEqual(
    spilling.spill_lines.map(({ file, line, count }) => [
      path.basename(file),
      source[line - 1].trim(),
      count,
    ]),
    [
      ['kernels.cu', 'kept[i] = data[i];', 21],
      ['kernels.cu', 'data[i] = kept[COUNT - 1 - i];', 21],
    ],
  );
  assert.deepEqual([array.stack_bytes, array.spill_instructions], [64, 0]);
});

test('CUDA 12.4 marks no spills, so they are unknown wherever there is a stack', () => {
  const { plain, spilling, local_array: array } = byName(report(fixture('cuda-12.4.cubin')));
  assert.deepEqual(
    [plain, spilling, array].map((kernel) => kernel.spill_instructions),
    [0, null, null],
  );
});

test('a named GPU gets the code that it would run, or is told why there is none', () => {
  for (const [file, gpu, codes, warning] of [
    ['zstd.fatbin', 'a100', ['sm_80']],
    ['zstd.fatbin', 'rtx 4090', ['sm_86']],
    ['zstd.fatbin', 'sm_90', ['sm_90a']],
    ['zstd.fatbin', 'sm_103', ['sm_100f']],
    ['zstd.fatbin', 'sm_120', [], /only PTX.*-arch=sm_120/],
    ['zstd.fatbin', 'sm_75', [], /built for sm_80, sm_86, sm_90, sm_100/],
    ['lines.cubin', 'a100', [], /built for sm_90/],
  ]) {
    const document = report(fixture(file), '--gpu', gpu);
    assert.deepEqual(codesOf(document), codes, gpu);
    if (warning) assert.match(document.said, warning);
  }
});

test('archives and Windows files give the kernels inside them', () => {
  const object = windowsFile('object');
  for (const bytes of [
    object,
    windowsFile('big object'),
    windowsFile('program'),
    archiveOf(Buffer.from('odd'), archiveOf(object)),
  ]) {
    assert.deepEqual(figures(report(bytes)), FATBIN_FIGURES);
    assert.match(report(bytes.subarray(0, -9)).said, /cut short/);
  }
  assert.equal(report(archiveOf(bytesOf('lines.cubin'))).kernels.length, 5);
});

test('a cut file gives what could be read, and says that it is damaged', () => {
  for (const name of ['zstd.fatbin', 'cuda-12.4-lz4.o']) {
    const whole = bytesOf(name);
    const start = whole.indexOf(Buffer.from('50ed55ba', 'hex'));
    const cut = report(whole.subarray(0, start + whole.readUInt32LE(start + 8) * 0.6));
    const all = figures(report(whole));

    assert.equal(cut.damaged, true);
    assert.ok(cut.kernels.length > 0 && cut.kernels.length < all.length);
    assert.ok(figures(cut).every((row) => all.includes(row)));
  }
  for (const size of [20, 5000, -1]) {
    assert.match(report(bytesOf('lines.cubin').subarray(0, size)).said, /cut short/);
  }
});

test('inflated sizes and nesting are limited', () => {
  const bomb = bytesOf('zstd.fatbin');
  bomb.writeBigUInt64LE(1n << 40n, 16 + 56);
  const document = report(bomb);
  assert.deepEqual([document.damaged, document.warnings[0].code], [true, 'too_large']);
  assert.equal(document.kernels.length, FATBIN_FIGURES.length - 5);

  const nested = Array.from({ length: 9 }).reduce((inner) => archiveOf(inner), bomb);
  assert.match(report(nested).said, /nested too deeply/);
});

test('a name is valid UTF-8, whatever its bytes', () => {
  const text = bytesOf('lines.cubin').toString('latin1').replaceAll('plain', 'pl\xffin');
  assert.ok(byName(report(Buffer.from(text, 'latin1')))['pl?in']);
});

test('a file that gives no kernels is told what to do', () => {
  for (const [input, advice] of [
    [path.join(build, 'warpfit'), /no CUDA device code/],
    [Buffer.from('PK\x03\x04wheel'), /unzip.*wheel/],
    [Buffer.from('NVR\0report'), /ncu --import/],
    [Buffer.from('!<thin>\n'), /only names its objects/],
    [Buffer.from('//\n// Generated by NVIDIA NVVM Compiler\n'), /ptxas -arch/],
    [Buffer.from('{"shared": 0, "num_warps": 4}'), /folder that holds it/],
    [path.join(root, 'schema'), /No file in this folder/],
  ]) {
    const { status, said } = report(input);
    assert.equal(status, 2);
    assert.match(said, advice);
  }
});

test('a folder is read in order, each file once, and all else in it is skipped quietly', (t) => {
  const folder = temporaryFolder(t);
  write(folder, 'b/lib.so.1', bytesOf('zstd.fatbin'));
  write(folder, 'a/kernels', bytesOf('lines.cubin'));
  write(folder, 'a/build.log', bytesOf('lines.cubin.log'));
  write(folder, 'a/empty', '');
  write(folder, 'a/host.a', archiveOf(Buffer.from('text')));
  const links = { 'b/same.so': 'lib.so.1', 'b/up': '..', 'b/self': 'self', 'b/lost': 'nowhere' };
  for (const [name, target] of Object.entries(links))
    fs.symlinkSync(target, path.join(folder, name));
  execFileSync('mkfifo', [path.join(folder, 'pipe')]);

  const { kernels, warnings } = report(folder);
  assert.deepEqual(
    kernels.map(({ file }) => path.relative(folder, file)),
    [...Array(5).fill('a/kernels'), ...Array(20).fill('b/lib.so.1')],
  );
  assert.deepEqual(warnings, []);
});

test('a Triton cache has a row for each configuration, with its dynamic shared memory', (t) => {
  const folder = temporaryFolder(t);
  for (const [hash, stages, shared] of [
    ['A', 2, 32768],
    ['B', 5, 81920],
  ]) {
    const metadata = { name: 'plain', num_warps: 4, num_ctas: 1, num_stages: stages, shared };
    write(folder, `triton/0/${hash}/plain.cubin`, bytesOf('lines.cubin'));
    write(folder, `triton/0/${hash}/plain.json`, JSON.stringify(metadata));
    write(folder, `triton/0/${hash}/__grp__plain.json`, '{"child_paths": {}}');
  }
  assert.deepEqual(
    report(folder, '--threads', '64')
      .kernels.filter(({ name }) => name === 'plain')
      .map((k) => [k.source, k.config, k.launch.threads, k.threads_from, k.result.blocks_per_sm]),
    [
      ['triton', 'num_warps=4 num_stages=2', 128, 'required', 6],
      ['triton', 'num_warps=4 num_stages=5', 128, 'required', 2],
    ],
  );
  write(folder, 'triton/0/B/plain.json', '{"name": "pl');
  const cut = report(folder);
  assert.equal(cut.damaged, true);
  assert.match(cut.warnings[0].message, /B\/plain.cubin.*dynamic shared memory/);
});
