// The code and the catalogues name the same sentences, as far as the code's text can show it.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { root } from '../support/paths.js';

/** Keys that are put together in several steps, which reading the code cannot follow. */
const BUILT_IN_STEPS = [
  ...['device.*.meaning', 'device_group.*.label', 'probe.*.question', 'parameter.*'],
  ...['figure.*', 'plot.*', 'page.link.*.text'],
  ...['page.question.*.answer', 'page.question.*.reason', 'page.question.*.example.*'],
];

/** Names in the code that must each have these sentences. */
const NAMES = [
  [/\bROW\("([\w-]+)", \w+_run\b/g, 'probe.*.title', 'probe.*.question'],
  [/result_add_figure\(\s*\w+,\s*"(\w+)"/g, 'figure.*'],
  [/\(struct plot\)\{\s*"(\w+)"/g, 'plot.*'],
];

/** Paths into a reply and the like, which only look like keys. */
const NOT_A_KEY = /^(error|headroom|failure)\.message$|^paste\.gpu$|^level\.(latency|bandwidth)$/;

function readAll(folder, pattern) {
  const files = fs.readdirSync(path.join(root, folder), { recursive: true });
  return files
    .filter((file) => pattern.test(file))
    .map((file) => fs.readFileSync(path.join(root, folder, file), 'utf8'));
}

const keysOf = (language) =>
  readAll(`static/locales/${language}`, /\.json$/).flatMap((text) => Object.keys(JSON.parse(text)));
const english = keysOf('en');
const topics = new Set(english.map((key) => key.split('.')[0]));

const COMMENT_OR_INCLUDE = /^\s*(\/\/.*|\/\*[^]*?\*\/|#include.*)/gm;
const sources = [...readAll('server', /\.[ch]$/), ...readAll('static/js', /\.js$/)];
const code = sources.join('\n').replace(COMMENT_OR_INCLUDE, '');
const words = new Set(code.match(/[\w-]+/g));
const matches = (pattern) => [...code.matchAll(pattern)].map((match) => match.at(-1));

/** Every quoted key, with * for each part that is filled in later. */
const quoted = matches(/(["'`])((?:[\w.-]|%s|\$\{[^{}]*\})+)\1/g)
  .map((text) => text.replace(/%s|\$\{.*?\}|(?<=\.)$/g, '*'))
  .filter((text) => /^\w+(\.[\w*-]+)+$/.test(text) && topics.has(text.split('.')[0]))
  .filter((text) => !NOT_A_KEY.test(text));
const said = matches(/\b(?:SENTENCE|PHRASE|say)\(\s*["'](\w+\.[\w.-]+)["']/g);
const named = [...new Set([...said, ...quoted, ...BUILT_IN_STEPS])];

/** What stands for each * if the key fits the pattern, else undefined. */
function partsOf(key, pattern) {
  if (!pattern.includes('*')) return key === pattern ? [] : undefined;
  return key.match(`^${pattern.replaceAll('.', '\\.').replaceAll('*', '(.+)')}$`)?.slice(1);
}

for (const language of fs.readdirSync(path.join(root, 'static/locales'))) {
  test(`every key in the code has a sentence in ${language}`, () => {
    const keys = keysOf(language);
    const built = NAMES.flatMap(([pattern, ...forms]) => {
      const names = matches(pattern);
      assert.ok(names.length > 0, `nothing matches ${pattern}`);
      return names.flatMap((name) => forms.map((form) => form.replace('*', name)));
    });
    const isMissing = (pattern) => !keys.some((key) => partsOf(key, pattern));
    assert.deepEqual([...named, ...built].filter(isMissing), []);
  });
}

test('every sentence is used: its key, or each part that it is built from, is in the code', () => {
  const isWord = (part) => part.split('.').every((word) => words.has(word));
  const isUsed = (key) => named.some((pattern) => partsOf(key, pattern)?.every(isWord));
  assert.deepEqual(
    english.filter((key) => !isUsed(key)),
    [],
  );
});
