// The address names a paste of this tab, and perhaps a second. They are sent, and the replies drawn.
import { go, query, replaceFields } from '../../lib/address.js';
import { once, Problem } from '../../lib/api.js';
import { fill, html } from '../../lib/dom.js';
import { say } from '../../lib/sentences.js';
import { propertyGroups } from '../../parts/device-properties.js';
import { createPasteBox } from '../../parts/paste-box.js';
import { openPaste, pastes } from '../../parts/paste-store.js';
import { errorNotice, messageOf, notice } from '../../parts/widgets.js';
import { createDefaults, defaultsInQuery } from './defaults.js';
import { guideCard } from './guide.js';
import { createReader, deviceSources, requestDiff, savedId, SERVED } from './requests.js';
import { shareChoices } from './share-choices.js';

/** The tables load only once there is something to put in them. */
const loadResults = once(() => import('./results.js'));

/** The key that the address gives as `name`, if it is saved or its text is still here. @param {string} name */
function heldKey(name) {
  const key = query().get(name) ?? '';
  return key === SERVED || savedId(key) || pastes.has(key) ? key : undefined;
}

/** @returns {View} */
export function createView() {
  const [readFirst, readSecond] = [createReader(), createReader()];
  const defaults = createDefaults();
  const secondBox = createPasteBox(say('page.changes.box'), (body) =>
    go({ against: pastes.put(body) }),
  );
  const secondFailure = html('p', { class: 'error', role: 'alert' });
  const controls = html(
    'section',
    { class: 'card controls' },
    defaults.elements,
    secondBox,
    secondFailure,
  );
  const status = html('div', { class: 'part' });
  const content = html('div', { class: 'part' });
  const box = createPasteBox(say('page.box'), openPaste);
  const element = html('div', { class: 'stack paste' }, box, status, content);
  /** @type {{key: string, results: ReturnType<typeof import('./results.js').createResults>} | undefined} */
  let current;
  /** @type {PasteResults | undefined} */
  let shown;
  let latest = 0;

  /** Each paste starts with a table of its own. @param {string} key @param {() => boolean} wanted */
  async function resultsFor(key, wanted) {
    const { createResults } = await loadResults();
    if (!wanted()) return undefined;
    if (current?.key !== key) {
      current = { key, results: createResults(controls, deviceSources) };
      shown = undefined;
      fill(content, current.results.element);
      fill(status, html('p', { class: 'card muted', role: 'status' }, say('page.paste.reading')));
    }
    return current.results;
  }

  /** @param {Child} reason */
  function showGuide(reason) {
    current = undefined;
    shown = undefined;
    fill(status, reason);
    fill(content, guideCard());
  }

  /**
   * A second log that cannot be compared leaves the first on show.
   * @param {Promise<Pasted>} reading the first log @param {string | undefined} key of the second
   */
  async function compareWith(reading, key) {
    try {
      const [first, given] = await Promise.all([
        reading,
        key && readSecond(key, defaultsInQuery()),
      ]);
      const second = given || first.later;
      if (!second) return {};
      if (!second.kernels.length) return { failure: say('page.changes.no_kernels') };
      const isKnown = first === shown?.first && second === shown.second;
      return { second, diff: isKnown ? shown?.diff : await requestDiff(first, second) };
    } catch (error) {
      return { failure: messageOf(error) };
    }
  }

  /** @param {string} key @param {() => boolean} wanted */
  async function draw(key, wanted) {
    const results = await resultsFor(key, wanted);
    if (!results) return;
    const reading = readFirst(key, defaultsInQuery());
    const [first, { second, diff, failure }, { groups }] = await Promise.all([
      reading,
      compareWith(reading, heldKey('against')),
      propertyGroups(),
      defaults.load(),
    ]);
    if (!wanted()) return;
    fill(status);
    fill(secondFailure, failure);
    shown = { first, second, diff: first.diff ?? diff };
    defaults.fit([first, second ?? []].flat().filter(({ saved }) => !saved));
    await results.show(shown, groups, wanted);
  }

  /** @param {unknown} error */
  function showProblem(error) {
    const problem = error instanceof Problem ? error : undefined;
    if (defaults.show(problem)) {
      controls.hidden = false;
      fill(status);
    } else if (problem?.status === 422) {
      showGuide(errorNotice(error, update, 'page.paste.unrecognised'));
    } else fill(status, errorNotice(error, update));
    element.classList.toggle('stale', Boolean(current));
  }

  async function update() {
    const turn = ++latest;
    const wanted = () => turn === latest;
    if (query().has('document')) replaceFields({ document: null, paste: SERVED });
    const key = heldKey('paste');
    element.classList.remove('stale');
    element.ariaBusy = String(Boolean(key));
    if (!key) {
      const gone = query().has('paste');
      return showGuide(gone && notice(say('page.paste.gone'), say('page.paste.gone.text')));
    }
    defaults.show();
    await draw(key, wanted).catch((error) => wanted() && showProblem(error));
    if (wanted()) element.ariaBusy = 'false';
  }
  return { element, update, share: () => (shown ? shareChoices(shown) : []) };
}
