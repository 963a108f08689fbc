import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { startDaemon } from '../support/daemon.js';
import { checkReply, checkSchema, openapi } from '../support/openapi.js';
import { root } from '../support/paths.js';

const LAUNCH = { gpu: 'sm_90', threads: 256, registers: 48 };

const reply = (status, body, type = 'application/json') => ({
  status,
  body,
  headers: new Headers({ 'content-type': type }),
});

test('every route of the daemon is documented, and every documented route exists', () => {
  const source = fs.readFileSync(path.join(root, 'server/daemon/api/routes.c'), 'utf8');
  const rows = source.matchAll(/"([A-Z]+)",\s*(?:API_ROOT\s*"|"\/api\/v1)([^"]+)"/g);
  const documented = Object.entries(openapi.paths).flatMap(([route, operations]) =>
    Object.keys(operations).map((method) => `${method.toUpperCase()} ${route}`),
  );
  const routed = [...rows].map(([, method, route]) => `${method} ${route}`);
  assert.deepEqual(routed.sort(), documented.sort());
});

test('the daemon serves the document', async (t) => {
  const daemon = await startDaemon();
  t.after(() => daemon.stop());
  assert.deepEqual((await daemon.api('openapi.json')).body, openapi);
});

test('the documented launch fields are those of a canonical launch', async (t) => {
  const daemon = await startDaemon();
  t.after(() => daemon.stop());
  const { launch } = (await daemon.api('analysis', { query: LAUNCH })).body;
  const { LaunchInput, Launch } = openapi.components.schemas;

  assert.deepEqual(Object.keys(LaunchInput.properties).sort(), Object.keys(launch).sort());
  assert.deepEqual([...Launch.required].sort(), Object.keys(launch).sort());
  checkSchema('#/components/schemas/LaunchInput', launch);
});

test('a reply may have members that the document does not name', () => {
  assert.doesNotThrow(() => checkReply('GET', '/gpus', reply(200, { gpus: [], added: 1 })));
});

for (const [fault, route, wrong, complaint] of [
  ['an undocumented route', '/nothing', reply(200, {}), /not documented/],
  ['an undocumented status', '/gpus', reply(202, { gpus: [] }), /not documented/],
  ['another content type', '/gpus', reply(200, { gpus: [] }, 'text/plain'), /as text\/plain/],
  ['a missing member', '/gpus', reply(200, { gpus: [{}] }), /required property 'name'/],
  ['a bare problem', '/runs/1', reply(404, {}, 'application/problem+json'), /property 'code'/],
]) {
  test(`${fault} fails the check of replies`, () => {
    assert.throws(() => checkReply('GET', route, wrong), complaint);
  });
}
