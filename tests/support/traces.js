// Traces in the form that PyTorch's profiler exports.

export const H100 = {
  id: 0,
  name: 'NVIDIA H100 80GB HBM3',
  computeMajor: 9,
  computeMinor: 0,
  numSms: 132,
};

/** @param {string} name @param {number} dur in µs @param {object} [args] */
export const launchEvent = (name, dur, args) => ({
  ph: 'X',
  cat: 'kernel',
  name,
  dur,
  args: {
    device: 0,
    'registers per thread': 32,
    'shared memory': 0,
    grid: [1056, 1, 1],
    block: [256, 1, 1],
    ...args,
  },
});

/** @param {string} name @param {number} dur in µs @param {number} bytes */
export const copyEvent = (name, dur, bytes) => ({ cat: 'gpu_memcpy', name, dur, args: { bytes } });

/** @param {number} ts in µs @param {number} bytes @param {number} [type] 0 is the CPU */
export const memoryEvent = (ts, bytes, type = 1) => ({
  cat: 'cpu_instant_event',
  name: '[memory]',
  ts,
  args: { 'Total Allocated': bytes, 'Device Id': 0, 'Device Type': type },
});

/** @param {object[]} traceEvents @param {object[]} [deviceProperties] */
export const traceOf = (traceEvents, deviceProperties = [H100]) =>
  JSON.stringify({ schemaVersion: 1, deviceProperties, traceEvents }, null, 1);
