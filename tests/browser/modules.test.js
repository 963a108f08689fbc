// The page's imports point one way: app.js, then views/, then parts/, then lib/.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import ts from 'typescript';
import { root } from '../support/paths.js';

const FOLDER = path.join(root, 'static/js');

/** Static and dynamic imports alike, as paths within FOLDER. */
function importsOf(file) {
  const { importedFiles } = ts.preProcessFile(readFileSync(path.join(FOLDER, file), 'utf8'));
  return importedFiles.map(({ fileName }) => path.join(path.dirname(file), fileName));
}

const files = readdirSync(FOLDER, { recursive: true }).filter((file) => file.endsWith('.js'));
const imports = new Map(files.map((file) => [file, importsOf(file)]));

function allowedFolders(file) {
  const [layer, view] = file.split('/');
  return {
    lib: ['lib/'],
    parts: ['lib/', 'parts/'],
    views: ['lib/', 'parts/', `views/${view}/`],
    'app.js': ['lib/', 'parts/', 'views/'],
  }[layer];
}

test('no module imports from a layer above its own, or from another view', () => {
  for (const [file, targets] of imports) {
    const allowed = allowedFolders(file);
    assert.ok(allowed, `${file} is in no layer`);
    const wrong = targets.filter((target) => !allowed.some((folder) => target.startsWith(folder)));
    assert.deepEqual(wrong, [], `${file} may not import ${wrong}`);
  }
});

test('imports form no cycle, and lead from app.js to every module', () => {
  const reached = new Set();
  function visit(file, trail) {
    assert.ok(!trail.includes(file), `a cycle: ${[...trail, file].join(' -> ')}`);
    assert.ok(imports.has(file), `${trail.at(-1)} imports ${file}, which does not exist`);
    if (reached.has(file)) return;
    reached.add(file);
    for (const target of imports.get(file)) visit(target, [...trail, file]);
  }
  visit('app.js', []);
  assert.deepEqual([...reached].sort(), [...files].sort());
});
