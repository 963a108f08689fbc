import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, test } from 'node:test';
import { startDaemon } from '../support/daemon.js';
import { root } from '../support/paths.js';

const daemon = await startDaemon();
after(() => daemon.stop());

const sample = (name) => fs.readFileSync(path.join(root, 'tests/fixtures/pastes', name), 'utf8');
const read = async (...lines) => (await daemon.api('paste', { body: lines.join('\n') })).body;
const codes = (list) => list.map(({ code }) => code);
const flagged = (device) => device.flags.map(({ name }) => name);
const capability = (text) => `CUDA Capability Major/Minor version number: ${text}`;

function assertHas(object, expected) {
  const members = Object.keys(expected).map((name) => [name, object[name]]);
  assert.deepEqual(Object.fromEntries(members), expected);
}

test('a current deviceQuery gives every device, with its gaps filled and marked', async () => {
  const { devices, warnings } = await read(sample('device-query-cuda12.txt'));
  assert.deepEqual(warnings, []);
  assertHas(devices[0], {
    name: 'NVIDIA A100-SXM4-40GB',
    line: 5,
    compute_capability: '8.0',
    cuda_driver_version: '12.4',
    cuda_runtime_version: '12.2',
    sm_count: 108,
    cores: 6912,
    memory_bytes: 42285268992,
    peak_bandwidth_gb_per_s: 1555.2,
    max_texture_2d: [131072, 65536],
    max_texture_2d_layered: [32768, 32768, 2048],
    max_shared_per_block_optin: 166912,
    copy_engines: 5,
    ecc_enabled: true,
    pci_bus_id: 7,
    compute_mode: 'exclusive_process',
    peer_access: [1],
  });
  assert.deepEqual(devices[0].inferred.toSorted(), [
    'max_blocks_per_sm',
    'max_shared_per_block_optin',
    'max_warps_per_sm',
    'peak_bandwidth_gb_per_s',
    'registers_per_sm',
    'reserved_shared_per_block',
  ]);
  assertHas(devices[1], { index: 1, sm_count: 40, max_threads_per_sm: 1024, peer_access: [] });
});

test('an integrated GPU gets no peak bandwidth, even if its paste does not say what it is', async () => {
  const peakOf = async (version, ...more) => {
    const memory = ['Memory Clock rate: 1300 Mhz', 'Memory Bus Width: 128-bit'];
    const { devices } = await read('Device 0: "GPU"', capability(version), ...memory, ...more);
    assert.equal(devices[0].memory_bus_bits, 128);
    return devices[0].peak_bandwidth_gb_per_s ?? null;
  };
  assert.equal(await peakOf('8.6'), 41.6);
  assert.equal(await peakOf('1.1', 'Integrated GPU sharing Host Memory: Yes'), null);
  assert.equal(await peakOf('8.7'), null);
  assert.equal(await peakOf('12.1'), null);
});

test('an old deviceQuery is read in its own spellings', async () => {
  const { devices, warnings } = await read(sample('device-query-cuda3.txt'));
  assert.deepEqual(warnings, []);
  assertHas(devices[0], {
    compute_capability: '2.0',
    cuda_driver_version: '3.2',
    sm_count: 16,
    max_sm_clock_mhz: 1540,
    max_grid_dims: [65535, 65535, 1],
    compute_mode: 'default',
    tcc_driver: false,
  });
});

test('a report cut off anywhere never gives a wrong figure in silence', async () => {
  const text = sample('device-query-cuda12.txt').split('Device 1')[0];
  const [whole] = (await read(text)).devices;
  for (let end = text.indexOf('  CUDA Driver'); end < text.length; end += 7) {
    const [device] = (await read(text.slice(0, end))).devices;
    for (const [name, value] of Object.entries(device)) {
      if (value === null || ['inferred', 'flags', 'memory_bytes'].includes(name)) continue;
      assert.deepEqual(value, whole[name], `${name}, cut at ${end}`);
    }
  }
});

test('impossible values are flagged and replaced, and the device still runs a launch', async () => {
  const { devices, warnings } = await read(
    'Device 0: "GeForce RTX 3070"',
    capability('8.6'),
    'MapSMtoCores for SM 8.6 is undefined.  Default to use 64 Cores/SM',
    '(046) Multiprocessors, (064) CUDA Cores/MP: 2944 CUDA Cores',
    'Total amount of shared memory per block: zu bytes',
    'Warp size: 64',
    'Maximum number of threads per multiprocessor: 15',
  );
  const [gpu] = devices;
  assertHas(gpu, { cores: 5888, max_shared_per_block: 49152, max_threads_per_sm: 1536 });
  assert.deepEqual(warnings.map(({ line }) => line).sort(), [4, 4, 5, 6, 7]);
  assert.match(gpu.flags[flagged(gpu).indexOf('warp_size')].message, /another maker/);
  const reply = await daemon.api('occupancy', {
    query: { gpu: JSON.stringify(gpu), threads: 256, registers: 32 },
  });
  assert.equal(reply.body.blocks_per_sm, 6);
});

test('a GPU newer than the table keeps its limits, but not guessed cores', async () => {
  const { devices, warnings } = await read(
    capability('14.0'),
    'MapSMtoCores for SM 14.0 is undefined.  Default to use 128 Cores/SM',
    '(200) Multiprocessors, (128) CUDA Cores/MP: 25600 CUDA Cores',
    'Total shared memory per multiprocessor: 262,144 bytes',
  );
  assertHas(devices[0], { name: null, cores: null, max_shared_per_block_optin: 261120 });
  assert.equal(warnings[0].code, 'nearest_rules');
});

test('a name stands in for a missing capability and SM count', async () => {
  const { devices } = await read('Device 0: "Tesla T4"', 'Device 1: "GeForce GTX 1050"');
  assertHas(devices[0], { compute_capability: '7.5', sm_count: 40 });
  assert.deepEqual(devices[0].inferred.slice(0, 3), [
    'compute_capability',
    'warp_size',
    'sm_count',
  ]);
  assertHas(devices[1], { compute_capability: '6.1', sm_count: undefined });
});

test('devices are told apart without headings, and quoting one again adds none', async () => {
  const { devices } = await read(
    capability('6.1'),
    capability('7.5'),
    'Result = PASS',
    ' Device 0: GeForce GTX 1080',
    ' Quick Mode',
    'Result = PASS',
    capability('6.1'),
    'Warp size is what I do not understand.',
  );
  assert.deepEqual(
    devices.map((device) => device.compute_capability),
    ['6.1', '7.5'],
  );
});

test('the emulator is no GPU', async () => {
  const reply = await read('Device 0: "Device Emulation (CPU)"', capability('9999.9999'));
  assert.deepEqual(reply.devices, []);
  assert.deepEqual(codes([...reply.warnings, ...reply.diagnoses]), [
    'device_left_out',
    'no_device',
  ]);
});

test('each error is explained once, with where it would fit', async () => {
  const { diagnoses } = await read(sample('errors-mixed.txt').repeat(3));
  assert.deepEqual(codes(diagnoses), [
    'static_shared_too_large',
    'shared_out_of_resources',
    'cudart_not_linked',
    'launch_out_of_resources',
    'device_query_failed',
  ]);
  const [ptxas, triton, , , query] = diagnoses;
  assertHas(ptxas, { line: 1, required_bytes: 73728, limit_bytes: 49152 });
  assert.match(ptxas.message, /24,576 more/);
  assert.deepEqual(ptxas.fits_on.slice(0, 3), ['sm_70', 'sm_72', 'sm_80']);
  assert.deepEqual(triton.fits_on, ['sm_90', 'sm_100', 'sm_103', 'sm_110']);
  assert.match(triton.message, /limit of sm_80 \(A100.*not VRAM/);
  assert.match(query.message, /error 100.*CUDA_VISIBLE_DEVICES/);
});

test('a size that was cut off is not reported', async () => {
  const { diagnoses } = await read(
    "Entry function 'a' uses too much shared data (0x4010 bytes + 0x10 bytes system, 0x4000 max)",
    "Entry function 'b' uses too much shared data (0xd000 bytes, 0xc0",
    'out of resource: shared memory, Required: 131072, Hardware limit: 1013',
  );
  assert.deepEqual(
    diagnoses.map((diagnosis) => diagnosis.required_bytes),
    [16416, undefined, undefined],
  );
});

test('a log beside a failed launch gives the largest block', async () => {
  const { diagnoses } = await read(
    'CUDA error: too many resources requested for launch',
    "ptxas info    : Compiling entry function 'solve' for 'sm_86'",
    'ptxas info    : Used 96 registers, 368 bytes cmem[0]',
  );
  assert.equal(diagnoses[0].largest_block, 640);
});

test('errors are known in the words of each tool, and look-alikes are not', async () => {
  const cases = [
    ["main.cpp:(.text+0x2a): undefined reference to `cudaFree'", 'cudart_not_linked'],
    ['main.cpp:12：对‘cudaMalloc’未定义的引用', 'cudart_not_linked'],
    ['ld.lld: error: undefined symbol: __cudaRegisterFatBinary', 'cudart_not_linked'],
    [
      'a.obj : error LNK2001: 外部シンボル "__imp__cutStartTimer@4" は未解決です',
      'cudart_not_linked',
    ],
    ["undefined reference to `__cudaRegisterLinkedBinary_1a_k_cu'", 'device_link_missing'],
    [
      'cudaMemory.obj : error LNK2019: unresolved external symbol f referenced in function cudaFreeAll',
    ],
    ["undefined reference to `cudaLaunchBlur(float*)'"],
    ['cudaGetDeviceCount returned 0'],
    [
      'nvcc fatal : A single input file is required\nLINK : fatal error LNK1181',
      'nvcc_single_input',
    ],
    ['CUDA error: invalid configuration argument', 'invalid_configuration'],
    ['no kernel image is available for execution on the device', 'no_kernel_image'],
    ['CUDA driver version is insufficient for CUDA runtime version', 'driver_too_old'],
    ["nvcc fatal   : Unsupported gpu architecture 'compute_35'", 'unsupported_architecture'],
  ];
  for (const [text, ...expected] of cases) {
    assert.deepEqual(codes((await read(text)).diagnoses ?? []), expected, text);
  }
});

test('cutil is named only when its functions are missing', async () => {
  const unresolved = (name) => `a.obj : error LNK2001: unresolved external symbol _${name}@8`;
  const { diagnoses } = await read(unresolved('cudaMalloc'), unresolved('cutCheckCmdLineFlag'));
  assert.equal(diagnoses.length, 1);
  assert.match(diagnoses[0].message, /-lcudart.*cutil/);
  assert.doesNotMatch((await read(unresolved('cudaMalloc'))).diagnoses[0].message, /cutil/);
});
