// One saved answer in the list, and the question that comes before deleting it.
import { link } from '../../lib/address.js';
import { apiUrl, Problem, request } from '../../lib/api.js';
import { fill, html } from '../../lib/dom.js';
import { percent, say, time } from '../../lib/sentences.js';
import { isReadOnly } from '../../parts/access.js';
import { kindName } from '../../parts/share/kind-name.js';
import { button, messageOf } from '../../parts/widgets.js';

/** @param {Api.Launch} launch */
function inputsOf(launch) {
  const { gpu, threads, registers } = launch;
  const shared = launch.static_shared + launch.dynamic_shared + launch.shared_per_thread * threads;
  const name = typeof gpu === 'string' ? gpu : gpu.name;
  return say('page.saved.launch', { gpu: name, threads, registers, shared });
}

/** @param {Api.Share} share @param {string} title */
function description({ id, kind, note, summary, created_at, launch, result }, title) {
  const facts = [say(`page.kind.${kind}`), launch && inputsOf(launch), time(created_at)];
  return link(
    `s/${id}`,
    {},
    html('h2', {}, title),
    result &&
      'occupancy' in result &&
      html('strong', { class: result.failure && 'error' }, percent(result.occupancy)),
    note && html('p', { class: 'note' }, note),
    summary && html('p', {}, summary),
    html('small', {}, facts.filter(Boolean).join(' · ')),
  );
}

/** One that is already deleted counts as done. @param {string} id */
async function deleteShare(id) {
  try {
    await request(apiUrl(`shares/${id}`), { method: 'DELETE' });
  } catch (error) {
    if (!(error instanceof Problem && error.status === 410)) throw error;
  }
}

/** @param {Api.Share} share @param {(row: HTMLElement, title: string) => void} onDeleted */
export function createRow(share, onDeleted) {
  const title = share.title || kindName(share);
  const start = button(say('page.saved.delete'), ask, 'plain');
  const question = html('div', { class: 'confirm', role: 'alert' });
  const element = html('div', { class: 'card entry' }, description(share, title), start, question);
  start.hidden = isReadOnly();
  start.ariaLabel = say('page.saved.delete.label', { title });

  function ask() {
    const failure = html('p', { class: 'error' });
    const confirm = () =>
      deleteShare(share.id).then(
        () => onDeleted(element, title),
        (error) => fill(failure, messageOf(error)),
      );
    const no = button(say('page.saved.delete.no'), keep);
    const yes = button(say('page.saved.delete.yes'), confirm, 'danger');
    fill(question, html('p', {}, say('page.saved.delete.question')), no, yes, failure);
    no.focus();
  }

  function keep() {
    fill(question);
    start.focus();
  }
  return element;
}
