// Sends a request so that any build's reply can be recorded, and compared with another's.
// @ts-nocheck
import fs from 'node:fs';
import { startDaemon } from './daemon.js';
import { steer } from './stand-in.js';

const HEADERS = ['content-type', 'location', 'content-disposition', 'allow'];
const TIMESTAMP = /\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z/g;

/** Routes whose text is not promised in full, with what is promised of it. */
const PROMISED = [
  [/^\/metrics/, (text) => Object.fromEntries(matches(text, /^# TYPE (\S+) (\S+)/gm))],
  [
    /^\/(s\/\w+)?(\?|$)/,
    (text) => Object.fromEntries(matches(text, /"(og:\w+)" content="(.*?)"/g)),
  ],
  [/openapi\.json/, (text) => routesOf(JSON.parse(text))],
];

const matches = (text, pattern) => [...text.matchAll(pattern)].map((match) => match.slice(1));
const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([name, value]) => [name, change(value)]));
const routesOf = ({ paths }) => mapValues(paths, (methods) => mapValues(methods, () => true));

function parse(path, type, text) {
  const [, promised] = PROMISED.find(([route]) => route.test(path)) ?? [];
  if (promised) return promised(text);
  return /json/.test(type) ? JSON.parse(text) : { lines: text.split(/\r?\n|(?<=>)(?=<)/) };
}

/**
 * Starts a daemon, and gives its `stop` and a `send` for requests of the form
 * {method, path, headers, base64, control}. `control` steers the stand-in worker.
 */
export async function startReplay(options) {
  const started = Date.now() - 1000;
  const daemon = await startDaemon({ ...options, args: ['--public-url', 'http://warpfit.test'] });
  const authorization = `Bearer ${fs.readFileSync(`${daemon.db}.token`, 'utf8').trim()}`;
  const hideNow = (time) => (Date.parse(time) >= started ? 'NOW' : time);

  async function send({ method, path, headers, base64, control }) {
    if (control) steer(daemon, control);
    const body = base64 === undefined ? undefined : Buffer.from(base64, 'base64');
    const reply = await fetch(daemon.url + path, {
      method,
      headers: { authorization, ...headers },
      body,
    });
    const text = (await reply.text()).replace(TIMESTAMP, hideNow);
    const kept = [...reply.headers].filter(([name]) => HEADERS.includes(name));
    return {
      status: reply.status,
      headers: Object.fromEntries(kept),
      body: parse(path, reply.headers.get('content-type'), text),
    };
  }
  return { send, stop: () => daemon.stop() };
}
