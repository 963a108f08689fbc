// tests/unit/sentences_test.c holds the daemon's formatter to the same cases.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';

const read = (url) => JSON.parse(fs.readFileSync(new URL(url, import.meta.url), 'utf8'));
const { cases } = read('../fixtures/sentences.json');

/** The little of a browser that the module needs. Each case's template is its own key. */
const browser = {
  location: { search: '' },
  navigator: { languages: ['en'] },
  document: { documentElement: {} },
  fetch: async (url) => ({
    json: () => ({ ...read(url), ...Object.fromEntries(cases.map(([text]) => [text, text])) }),
  }),
};

test('the page formats sentences as the shared cases say', async () => {
  for (const [name, value] of Object.entries(browser)) {
    Object.defineProperty(globalThis, name, { value });
  }
  const { loadTopic, say } = await import('../../static/js/lib/sentences.js');
  await Promise.all(['model', 'problems', 'runs'].map(loadTopic));
  assert.deepEqual(
    cases.map(([template, values]) => [template, values, say(template, values)]),
    cases,
  );
});
