import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'node:test';
import { build } from '../support/paths.js';
import { APPLY, timedRows, untimedRows } from '../support/tuning.js';

const report = (kernels, format = 'text') =>
  execFileSync(join(build, 'warpfit'), ['report', '-', '--format', format], {
    input: JSON.stringify({ kernels }),
    encoding: 'utf8',
  });

test('a tuning run gives its recommendation first, and a speed only if it was timed', () => {
  const text = report(timedRows);
  assert.match(text, /^blur, on .*\n- Use a cap of 80 registers\. Timed: it takes 0\.85× ±1\.2%/);
  assert.match(text, /80 +80 +0 .* 3 +50% +0\.85× ±1\.2% +recommended/);
  assert.match(text, /\n *40 +failed to build\n +<b>no room/);
  assert.doesNotMatch(text, /9\.00×/);
  assert.ok(report(timedRows, 'md').includes(`\`\`\`\n    ${APPLY}\n\`\`\``));
  assert.match(report(timedRows, 'csv'), /,80,,true,"__launch_bounds__\(256, 3\)",,0\.85,0\.012/);

  assert.match(report(untimedRows), /Try a cap of 64 registers, TILE=16\. Not timed/);
  assert.doesNotMatch(report(untimedRows), /×|Time\b|faster/);
  const launch = { ...untimedRows[0].launch, max_threads: 128 };
  const bounded = { ...untimedRows[0], launch, recommended: true };
  assert.match(report([bounded]), /- It cannot launch like this/);
});
