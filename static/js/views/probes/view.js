import { query } from '../../lib/address.js';
import { api } from '../../lib/api.js';
import { fill, html } from '../../lib/dom.js';
import { say } from '../../lib/sentences.js';
import { oncePerHost, usableOf } from '../../parts/host.js';
import { createHistory } from './history.js';
import { createImport } from './import.js';
import { createMenu } from './menu.js';
import { createResults } from './results.js';
import { createHeading, createRunForm } from './run-form.js';
import { laterProbe, withLaterProbes } from './selection.js';

/** The profile, then each probe. @param {Api.Host} host */
async function loadPages(host) {
  const { probes } = await api('probes');
  const [title, question] = [say('page.probes.profile'), say('page.probes.profile.question')];
  const pages = [{ name: 'all', title, question, parameters: [] }, ...probes].map((probe) => ({
    ...probe,
    launcher: createRunForm(probe, host),
  }));
  return { probes, pages, devices: usableOf(host.devices) };
}

/** An imported or saved run may be of a probe that this release lacks. */
function laterPage() {
  const name = query().get('run') && query().get('probe');
  return name ? { name, launcher: createHeading(laterProbe(name)) } : undefined;
}

/** @returns {View} */
export function createView() {
  const element = html('div', { class: 'probes' });
  const slot = html('div');
  const menu = createMenu();
  const history = createHistory();
  const load = oncePerHost(loadPages);
  const report = createResults();
  fill(
    element,
    menu.element,
    html('div', { class: 'stack work' }, slot, report.element),
    html('div', { class: 'stack side' }, history.element, createImport(element)),
  );

  async function update() {
    const { probes, pages, devices } = await load();
    if (!element.isConnected) return;
    const { name, launcher } =
      pages.find(({ name }) => name === query().get('probe')) ?? laterPage() ?? pages[0];
    const device =
      devices.find(({ index }) => String(index) === query().get('device')) ?? devices.at(0);
    if (slot.firstChild !== launcher.element) {
      fill(slot, launcher.element);
      scrollTo(0, 0);
    }
    launcher.update();

    /** @param {RunSelection} selection */
    function onState(selection) {
      menu.show(withLaterProbes(pages, selection.parts), name, Boolean(device), selection.run);
      history.show(probes, name, selection);
    }
    report.show({ probes, probe: name, device, onState });
  }

  return { element, update, leave: report.leave, share: report.share };
}
