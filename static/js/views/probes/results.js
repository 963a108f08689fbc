// Follows the runs that the address names, and draws the profile or one probe's finding from them.
import { query } from '../../lib/address.js';
import { fill, html } from '../../lib/dom.js';
import { followRun, isActive } from '../../lib/runs.js';
import { say } from '../../lib/sentences.js';
import { errorNotice, messageOf, notice } from '../../parts/widgets.js';
import { drawFinding } from './finding.js';
import { drawProfile } from './profile.js';
import { createProgress } from './progress.js';
import { partOf, readLatest, readRun, RECORDED, savedRuns, selectionOf } from './selection.js';
import { shareChoices } from './share-choices.js';
import { createToolbar } from './toolbar.js';

/** @typedef {{probes: Api.Probe[], probe: string, device?: Api.Device, onState(selection: RunSelection): void}} Setting
 * `onState` hears each new state of what is on show. */

/** With no run named: the GPU's latest runs, or without a GPU the recording. @param {Api.Device} [device] */
function readSelection(device) {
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

/** A run of every probe stands for its part, when one probe is chosen. @param {RunSelection} selection @param {string} probe */
function narrow(selection, probe) {
  const part = partOf(selection, probe);
  return part ? selectionOf(part) : selection;
}

/** @param {Setting} setting @param {RunSelection} selection @param {RunSelection} [other] @returns {Child} */
function drawBody({ probes, probe }, selection, other) {
  const { run } = selection;
  const whole = !run || run.probe === 'all';
  if (whole && probe === 'all') return drawProfile(probes, selection, other);
  if (!run && !savedRuns()) return notice(say('page.probes.ready'), say('page.probes.ready.text'));
  if (run && isActive(run)) return null;
  if (whole) return notice(say('page.probes.absent'), say('page.probes.absent.text'));
  const counterpart = partOf(other, run.probe);
  if (!other || counterpart?.status === 'done') return drawFinding(run, counterpart);
  return [html('p', { class: 'warning' }, say('page.versus.absent')), drawFinding(run)];
}

export function createResults() {
  const progress = createProgress();
  const toolbar = createToolbar();
  const body = html('div', { class: 'stack' });
  const element = html('div', { class: 'stack' }, progress.element, toolbar.element, body);
  /** @type {{key: string} | undefined} */
  let current;
  /** @type {() => ShareChoice[]} */
  let choices = () => [];

  /** @param {Setting} setting @param {() => boolean} wanted */
  async function follow(setting, wanted) {
    const [first, { other, trouble }] = await Promise.all([
      readSelection(setting.device),
      readOther(),
    ]);
    let drawn = '';

    /** @param {RunSelection} whole */
    function draw(whole) {
      const selection = narrow(whole, setting.probe);
      progress.show(whole.run, setting.probes.length);
      const state = [selection.run?.id, selection.run?.status, selection.parts.length].join();
      if (state === drawn) return;
      drawn = state;
      choices = () => shareChoices(whole, setting.probe, other);
      toolbar.show(setting.probes, selection, other);
      toolbar.element.hidden ||= setting.probe !== 'all' && !partOf(whole, setting.probe);
      fill(
        body,
        html('p', { class: 'error', role: 'alert' }, trouble),
        drawBody(setting, selection, other),
      );
      setting.onState(whole);
    }
    if (first.run) await followRun(first.run, wanted, (run) => draw(selectionOf(run)));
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
