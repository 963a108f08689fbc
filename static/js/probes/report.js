// Follows the runs that the address names, and draws the profile or one probe's finding from them.
import { query } from '../lib/address.js';
import { fill, html } from '../lib/dom.js';
import { errorNotice, messageOf, notice } from '../lib/parts.js';
import { followRun, isActive } from '../lib/runs.js';
import { say } from '../lib/sentences.js';
import { choicesOf } from './choices.js';
import { drawFinding } from './finding.js';
import { drawProfile } from './profile.js';
import { createProgress } from './progress.js';
import { partOf, readLatest, readRun, RECORDED, savedRuns, subjectOf } from './subject.js';
import { createToolbar } from './toolbar.js';

/** @typedef {{probes: Probe[], probe: string, device?: Device, onState(subject: Subject): void}} Setting
 * `onState` hears each new state of what is on show. */

/** With no run named: the GPU's latest runs, or without a GPU the recording. @param {Device} [device] */
function readSubject(device) {
  const id = query().get('run');
  return !id && device ? readLatest(device) : readRun(id || RECORDED);
}

/** A failure to read the other run leaves the first on show. */
async function readOther() {
  const id = query().get('versus');
  try {
    return { other: id ? await readRun(id) : undefined };
  } catch (error) {
    return { trouble: messageOf(error) };
  }
}

/** A run of every probe stands for its part, when one probe is chosen. @param {Subject} subject @param {string} probe */
function narrow(subject, probe) {
  const part = partOf(subject, probe);
  return part ? subjectOf(part) : subject;
}

/** @param {Setting} setting @param {Subject} subject @param {Subject} [other] @returns {Child} */
function drawBody({ probes, probe }, subject, other) {
  const { run } = subject;
  const whole = !run || run.probe === 'all';
  if (whole && probe === 'all') return drawProfile(probes, subject, other);
  if (!run && !savedRuns()) return notice(say('page.probes.ready'), say('page.probes.ready.text'));
  if (run && isActive(run)) return null;
  if (whole) return notice(say('page.probes.absent'), say('page.probes.absent.text'));
  const counterpart = partOf(other, run.probe);
  if (!other || counterpart?.status === 'done') return drawFinding(run, counterpart);
  return [html('p', { class: 'warning' }, say('page.versus.absent')), drawFinding(run)];
}

export function createReport() {
  const progress = createProgress();
  const toolbar = createToolbar();
  const body = html('div', { class: 'stack' });
  const element = html('div', { class: 'stack' }, progress.element, toolbar.element, body);
  /** @type {{key: string} | undefined} */
  let current;
  /** @type {() => Choice[]} */
  let choices = () => [];

  /** @param {Setting} setting @param {() => boolean} wanted */
  async function follow(setting, wanted) {
    const [first, { other, trouble }] = await Promise.all([
      readSubject(setting.device),
      readOther(),
    ]);
    let drawn = '';

    /** @param {Subject} whole */
    function draw(whole) {
      const subject = narrow(whole, setting.probe);
      progress.show(whole.run, setting.probes.length);
      const state = [subject.run?.id, subject.run?.status, subject.parts.length].join();
      if (state === drawn) return;
      drawn = state;
      choices = () => choicesOf(whole, setting.probe, other);
      toolbar.show(setting.probes, subject, other);
      toolbar.element.hidden ||= setting.probe !== 'all' && !partOf(whole, setting.probe);
      fill(
        body,
        html('p', { class: 'error', role: 'alert' }, trouble),
        drawBody(setting, subject, other),
      );
      setting.onState(whole);
    }
    if (first.run) await followRun(first.run, wanted, (run) => draw(subjectOf(run)));
    else if (wanted()) draw(first);
  }

  /** @param {Child} content */
  function leave(content = null) {
    current = undefined;
    choices = () => [];
    progress.show(undefined);
    toolbar.element.hidden = true;
    fill(body, content);
  }

  /** @param {Setting} setting */
  async function show(setting) {
    const key = JSON.stringify([
      setting.probe,
      setting.device?.index,
      query().get('run'),
      query().get('versus'),
    ]);
    if (key === current?.key) return;
    const mine = (current = { key });
    try {
      await follow(setting, () => current === mine);
    } catch (error) {
      if (current !== mine) return;
      leave(errorNotice(error, () => show(setting)));
      setting.onState({ parts: [], name: '' });
    }
  }
  return { element, show, leave, share: () => choices() };
}
