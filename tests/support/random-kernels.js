// Kernels of random assignments, conditions and loops. The C compiler says what they really do.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const WORDS = 1024;
const MAX_ACCESSES = 8;

/** A body in which @-marks stand for each access, and for a loop's start, turn and end. */
function randomBody(seed) {
  let state = seed * 7919;
  const below = (n) => (state = (state * 48271) % 2147483647) % n;
  const pick = (...choices) => choices[below(choices.length)];
  const call = (...choices) => pick(...choices)();
  const indices = [];

  function value(names, depth) {
    if (depth > 2) return pick(...names, 'threadIdx.x', 'threadIdx.x', below(10));
    const part = () => value(names, depth + 1 + below(2));
    return call(
      () => `(${part()} ${pick(...'++**-^&')} ${part()})`,
      () => `(${part()} ${pick('/', '%', '>>')} ${pick(2, 3, 4)})`,
      () => `(${part()} < ${part()} ? ${part()} : ${part()})`,
    );
  }
  const test = (names) =>
    `${value(names, 2)} ${pick('<', '>=', '!=')} ${value([...names, 'n'], 2)}`;
  const condition = (names) => test(names) + pick('', ` && ${test(names)}`, ` || ${test(names)}`);

  function access(names) {
    if (indices.length === MAX_ACCESSES) return '';
    const index = `${value(names, 1)} * ${pick(1, 2, 4, 32)} + ${indices.length}`;
    return `@use${indices.push(`(unsigned)(${index}) % ${WORDS}`) - 1}@`;
  }

  /** Counters are never assigned to, so every loop ends. */
  function block(counters, variables, depth) {
    const own = [...variables];
    const names = () => [...counters, ...own];
    const inner = (...more) => `{ ${block([...counters, ...more], own, depth + 1)} }`;
    function declare() {
      const name = pick(...'abc');
      const others = names().filter((other) => other !== name);
      if (own.lastIndexOf(name) >= variables.length) return '';
      own.push(name);
      return `${pick('int', 'unsigned')} ${name} = ${value(others, 1)};`;
    }
    function loop() {
      const i = pick(...'ij');
      const heading = pick(
        `int ${i} = 0; ${i} < n; ${i} += 2`,
        `int ${i} = threadIdx.x; ${i} < 100; ${i} += blockDim.x`,
        `unsigned ${i} = 4; ${i} > 0; ${i} >>= 1`,
      );
      return `@zero${depth} for (${heading}) { @turn${depth} ${inner(i)} } @zero${depth}`;
    }
    const exits = counters.length ? ['return', 'break', 'continue'] : ['return'];
    const simple = [
      declare,
      () => access(names()),
      () => access(names()),
      () => (own.length ? `${pick(...own)} ${pick('=', '+=', '^=')} ${value(names(), 2)};` : ''),
      () => `if (${test(names())} && ${test(names())}) ${pick(...exits)};`,
    ];
    const nested = [loop, () => `if (${condition(names())}) ${inner()} else ${inner()}`];
    return Array.from({ length: 2 + below(3) }, () =>
      call(...simple, ...(depth < 3 ? nested : [])),
    ).join(' ');
  }
  return { body: block([], [], 0), indices };
}

/** Runs two warps of each body with n = 5. A line names one access by a warp, then gives a word. */
function run(t, bodies) {
  const functions = bodies.map(({ body, indices }, k) => {
    const print = (_, use) =>
      `printf("${k} ${use} %u.%d.%d.%d %u\\n", threadIdx.x / 32, t0, t1, t2, ${indices[use]});`;
    const text = body
      .replace(/@zero(\d)/g, 't$1 = 0;')
      .replace(/@turn(\d)/g, 't$1++;')
      .replace(/@use(\d+)@/g, print);
    return `void k${k}(int n) { int t0 = 0, t1 = 0, t2 = 0; ${text} }`;
  });
  const input = `#include <stdio.h>
    struct { unsigned x; } threadIdx, blockDim = {64};
    ${functions.join('\n')}
    int main(void) { for (; threadIdx.x < 64; threadIdx.x++) { ${bodies.map((_, k) => `k${k}(5);`).join('')} } }`;
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'warpfit-kernels-'));
  const program = path.join(folder, 'kernels');
  t.after(() => fs.rmSync(folder, { recursive: true }));
  execFileSync('cc', ['-w', '-fwrapv', '-x', 'c', '-', '-o', program], { input });
  return execFileSync(program, { encoding: 'utf8', maxBuffer: 1 << 26 }).trim();
}

/** Each with its accesses and their ways, which are null where no thread makes the access. */
export function randomKernels(t, count) {
  const bodies = Array.from({ length: count }, (_, k) => randomBody(k + 1));
  const ways = bodies.map(({ indices }) => indices.map(() => null));
  const banks = new Map();
  for (const line of run(t, bodies).split('\n')) {
    const [k, use, turn, word] = line.split(' ');
    const bank = [k, use, turn, word % 32].join();
    banks.set(bank, (banks.get(bank) ?? new Set()).add(word));
    ways[k][use] = Math.max(ways[k][use], banks.get(bank).size);
  }
  return bodies.map(({ body, indices }, k) => {
    const text = body.replace(/@use(\d+)@/g, (_, use) => `s[${indices[use]}] = 0;`);
    return {
      source: `__global__ void k(int n) { __shared__ float s[${WORDS}]; ${text.replace(/@\w+/g, '')} }`,
      accesses: indices.map((index) => ({ at: `s[${index}]` })),
      ways: ways[k],
    };
  });
}
