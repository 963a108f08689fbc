import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, test } from 'node:test';
import { startDaemon } from '../support/daemon.js';
import { root } from '../support/paths.js';

const daemon = await startDaemon();
after(() => daemon.stop());

const sample = (name) => fs.readFileSync(path.join(root, 'tests/fixtures/pastes', name), 'utf8');
const read = async (body, query) => (await daemon.api('paste', { body, query })).body;
const brief = ({ devices = [] }) =>
  devices.map((each) => `${each.compute_capability}/${each.sm_count ?? '?'}`).join(' ');
const torch = (name, major, minor, sms) =>
  `_CudaDeviceProperties(name='${name}', major=${major}, minor=${minor}, total_memory=8000MB, multi_processor_count=${sms})`;
const row = (index, name, mode = 'Off') =>
  `|   ${index}  ${name}      ${mode} |   00000000:0${index}:00.0 Off |     N/A |\n| 30%   41C    P8    9W / 200W |  2MiB / 12282MiB |  0%  Default |\n`;
const trtexec = (...lines) => lines.map((line) => `[03/02/2025-09:00:01] [I] ${line}\n`).join('');

const FORMS = [
  [torch('Next', 8, 9, 50), '8.9/50'],
  [`[${torch('NVIDIA A2', 8, 6, 10)}, ${torch('Tesla P4', 6, 1, 20)}]`, '8.6/10 6.1/20'],
  [`${torch('NVIDIA A2', 8, 6, 10)}\n`.repeat(100) + row(0, 'NVIDIA A2'), '8.6/10'],
  [
    row(0, 'NVIDIA L40') + row(1, 'NVIDIA L40', 'On') + row(2, 'Tesla P4', 'TCC'),
    '8.9/142 8.9/142 6.1/20',
  ],
  [row(0, 'NVIDIA GeForce RTX 4070 ...', 'WDDM') + row(1, 'NVIDIA A100-SXM...'), '8.9/? 8.0/108'],
  ['GPU 0: NVIDIA A30 (UUID: GPU-1)\n  MIG 2g.12gb     Device  0: (UUID: MIG-2)', '8.0/56 8.0/28'],
  [
    ['1A', '1B']
      .map(
        (bus) =>
          `GPU 00000000:${bus}:00.0\n    Product Name      : NVIDIA H20\n    Product Brand     : NVIDIA\n`,
      )
      .join(''),
    '9.0/78 9.0/78',
  ],
  ['name, memory.total [MiB]\nNVIDIA RTX A4500, 20470 MiB', '8.6/56'],
  ['compute_cap, name\n8.9, NVIDIA Next', '8.9/?'],
  ['compute_cap\n7.5', '7.5/?'],
  ['  Device 0: NVIDIA L20, compute capability 8.9, VMM: yes', '8.9/92'],
  [
    trtexec(
      '  Device 0: "Orin" UUID: GPU-1',
      'Selected Device: Orin',
      'Selected Device ID: 0',
      'Compute Capability: 8.7',
      'SMs: 4',
    ),
    '8.7/4',
  ],
  ['-> device: 0, name: Tesla P40, pci bus id: 0000:02:00.0, compute capability: 6.1', '6.1/30'],
  ['msg="inference compute" library=cuda compute=8.6 driver=12.4 name="NVIDIA A16"', '8.6/10'],
  ['GPU models and configuration: NVIDIA GeForce MX250\nNvidia driver version: 550', '6.1/3'],
  ['GPU 0: out of order\nNVIDIA makes it, I think', ''],
];

test('each tool that names a GPU gives a device', async () => {
  for (const [text, expected] of FORMS) assert.equal(brief(await read(text)), expected, text);
});

test('a name that nvidia-smi cut too short asks for the whole one', async () => {
  assert.match((await read(row(0, 'NVIDIA GeForce ...'))).detail, /nvidia-smi -L/);
});

test('a GPU that deviceQuery describes is not listed again', async () => {
  const text = row(0, 'NVIDIA A100-SXM4-40GB') + sample('device-query-cuda12.txt');
  assert.equal(brief(await read(text)), '8.0/108 7.5/40');
});

const HEADER = 'k(int) (64, 1, 1)x(128, 1, 1), Context 1, Stream 7, Device 0, CC 8.6\n';
const REGISTERS = 'Registers Per Thread register/thread 32\n';

test("the tables of Nsight Compute's charts are no launches", async () => {
  const charts = `Impact of Varying Register Count Per Thread\n${REGISTERS}Impact of Varying Block Size\nBlock Size 128\n`;
  const { kernels } = await read(`${HEADER}Block Size 128\n${REGISTERS}${charts}`.repeat(2));
  assert.deepEqual(
    kernels.map(({ name }) => name),
    ['k(int)', 'k(int)'],
  );
});

test("the raw page gives the device's SMs, unless the launch had fewer", async () => {
  const text = `${HEADER}device__attribute_multiprocessor_count 84\nlaunch__registers_per_thread 32\n`;
  assert.equal((await read(text)).kernels[0].launch.sm_count, 84);
  assert.equal((await read(`${text}launch__sm_count SM 8`)).kernels[0].launch.sm_count, 8);
});

test('the columns of CSV may come in any order', async () => {
  for (const name of ['ncu-details-page.csv', 'ncu-raw-page.csv']) {
    const rows = sample(name)
      .trim()
      .split('\n')
      .filter((line) => line.startsWith('"'))
      .map((line) => line.match(/"[^"]*"/g));
    const launches = async (order, end = '') =>
      (await read(rows.map((cells) => order([...cells]).join(',') + end).join('\n'))).kernels?.map(
        (kernel) => [kernel.name, kernel.launch],
      );
    const expected = await launches((cells) => cells);
    assert.ok(expected.length > 0);
    for (let turn = 0; turn < rows[0].length; turn++) {
      const turned = (cells) => [...cells.splice(turn), ...cells];
      const swapped = (cells) => [cells[0], ...turned(cells.splice(1))];
      for (const order of [turned, swapped, (cells) => turned(cells).reverse()]) {
        for (const end of ['', ','])
          assert.deepEqual(await launches(order, end), expected, order([...rows[0]]) + end);
      }
    }
  }
});

test('a report file of Nsight Compute is told to be imported', async () => {
  assert.match((await read('NVR\0\x02\0\0\0\x08\x07')).detail, /ncu --import/);
});

test('a profile takes missing registers from the query, and asks only for what it lacks', async () => {
  assert.equal((await read(HEADER, { registers: 64 })).kernels[0].launch.registers, 64);
  assert.equal((await read(HEADER)).code, 'nothing_recognised');
  const ask = async (text, query) =>
    (await read(`${text}${REGISTERS}Theoretical Occupancy % 50`, query)).kernels[0].profile.message;
  assert.match(await ask('Block Size 128\n'), /needs the GPU\.$/);
  assert.match(await ask('', { gpu: 'l4' }), /needs the block size\.$/);
});
