// How quickly the page's table follows the user when it holds a whole library's kernels.
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { launchChromium } from '../../tests/browser/support.js';
import { build } from '../../tests/support/paths.js';

const KERNELS = 130_000;
const GPUS = ['sm_75', 'sm_80', 'sm_86', 'sm_90', 'sm_120'];

/** Its name is as long as a template library's. @param {number} i */
function kernel(i) {
  const id = (Math.floor(i / GPUS.length) * 7919) % KERNELS;
  return {
    name: `void at::native::elementwise_kernel<128, 4, at::native::Functor<float, ${id}>>(int, at::detail::Array<char*, 3>, OffsetCalculator<3, unsigned int, false>)`,
    source: 'cubin',
    file: 'libtorch_cuda.so',
    launch: { gpu: GPUS[i % GPUS.length], registers: 16 + (id % 200), max_threads: 128 },
    spill_instructions: id % 50 ? 0 : 8,
  };
}

/** @param {import('node:child_process').ChildProcessWithoutNullStreams} child @returns {Promise<string>} */
const addressOf = (child) =>
  new Promise((resolve, reject) => {
    child.on('exit', () => reject(new Error('warpfit ended before it served')));
    for (const stream of [child.stdout, child.stderr])
      stream.on('data', (text) => /http:\S+document=1\S*/.exec(text)?.forEach(resolve));
  });

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'warpfit-bench-'));
const file = path.join(folder, 'kernels.json');
fs.writeFileSync(
  file,
  JSON.stringify({ kernels: Array.from({ length: KERNELS }, (_, i) => kernel(i)) }),
);
const child = spawn(path.join(build, 'warpfit'), ['report', file, '--serve']);
try {
  const [address, browser] = await Promise.all([addressOf(child), launchChromium()]);
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  const start = performance.now();
  await page.goto(address);
  await page.getByText(`of ${KERNELS.toLocaleString('en')}`).waitFor();
  console.log(`Table of ${KERNELS} kernels: shown in ${(performance.now() - start).toFixed(0)} ms`);

  const type = (/** @type {string} */ text) =>
    `Object.assign($('[type=search]'), { value: '${text}' }).dispatchEvent(new Event('input'))`;
  for (const [name, action] of Object.entries({
    'sort by registers': `$('.is-registers button').click()`,
    'sort by name': `$('.is-kernel button').click()`,
    'next page': `$('.pager button:last-child').click()`,
    scroll: 'scrollBy(0, 900)',
    'first filter': type('functor 12'),
    'next filter': type('functor 123'),
    'architectures side by side': `$('.side-by-side input').click()`,
  })) {
    const ms = await page.evaluate(`(async () => {
      const $ = (selector) => document.querySelector('.kernels ' + selector), start = performance.now();
      ${action};
      await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
      return performance.now() - start;
    })()`);
    console.log(`Table, ${name}: ${ms.toFixed(0)} ms`);
  }
  await browser.close();
} finally {
  child.kill();
  fs.rmSync(folder, { recursive: true });
}
