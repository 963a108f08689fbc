// The address names a paste in memory, and perhaps a second. They are sent, and the replies drawn.
import { go, query } from '../../lib/address.js';
import { Problem } from '../../lib/api.js';
import { fill, html } from '../../lib/dom.js';
import { say } from '../../lib/sentences.js';
import { legend } from '../../parts/device-properties.js';
import { createPasteBox } from '../../parts/paste-box.js';
import { openPaste, pastes } from '../../parts/paste-store.js';
import { errorNotice, messageOf, notice } from '../../parts/widgets.js';
import { createDefaults, defaultsInQuery } from './defaults.js';
import { guideCard } from './guide.js';
import { createReader, deviceSources, savedId } from './requests.js';
import { createResults } from './results.js';
import { shareChoices } from './share-choices.js';

/** The key that the address gives as `name`, if it is saved or its text is still here. @param {string} name */
function heldKey(name) {
  const key = query().get(name) ?? '';
  return savedId(key) || pastes.get(key) ? key : undefined;
}

/** Leaves the view at the top of the page, and comes back to the same spot. */
function createScrollKeeper() {
  /** @type {{top: number, focused: Element | null} | undefined} */
  let spot;
  function leave() {
    spot = { top: scrollY, focused: document.activeElement };
    scrollTo(0, 0);
  }
  function restore() {
    if (spot?.focused instanceof HTMLElement) spot.focused.focus({ preventScroll: true });
    if (spot) scrollTo(0, spot.top);
    spot = undefined;
  }
  return { leave, restore };
}

/** @returns {View} */
export function createView() {
  const [readFirst, readSecond] = [createReader(), createReader()];
  const defaults = createDefaults();
  const scroll = createScrollKeeper();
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
  /** @type {{key: string, report: ReturnType<typeof createResults>} | undefined} */
  let current;
  /** @type {Pasted[]} */
  let replies = [];
  let latest = 0;

  /** Each paste starts with a table of its own. @param {string} key */
  function reportFor(key) {
    if (current?.key !== key) {
      current = { key, report: createResults(controls, deviceSources) };
      replies = [];
      fill(content, current.report.element);
      fill(status, html('p', { class: 'card muted', role: 'status' }, say('page.paste.reading')));
    }
    return current.report;
  }

  /** @param {Child} reason */
  function showGuide(reason) {
    current = undefined;
    replies = [];
    fill(status, reason);
    fill(content, guideCard());
  }

  /** A second log that is of no use leaves the first on show. @param {string | undefined} key */
  async function readOther(key) {
    if (!key) return {};
    try {
      const second = await readSecond(key, defaultsInQuery());
      return second.kernels.length ? { second } : { failure: say('page.changes.no_kernels') };
    } catch (error) {
      return { failure: messageOf(error) };
    }
  }

  /** @param {string} key @param {() => boolean} wanted */
  async function draw(key, wanted) {
    const report = reportFor(key);
    const [first, { second, failure }, { groups }] = await Promise.all([
      readFirst(key, defaultsInQuery()),
      readOther(heldKey('against')),
      legend(),
      defaults.load(),
    ]);
    if (!wanted()) return;
    fill(status);
    fill(secondFailure, failure);
    replies = second ? [first, second] : [first];
    defaults.fit(replies.filter(({ saved }) => !saved));
    report.show(first, second, groups);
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
    const key = heldKey('paste');
    element.classList.remove('stale');
    element.ariaBusy = String(Boolean(key));
    if (!key) {
      const gone = query().has('paste');
      return showGuide(gone && notice(say('page.paste.gone'), say('page.paste.gone.text')));
    }
    defaults.show();
    if (current?.key === key) scroll.restore();
    await draw(key, wanted).catch((error) => wanted() && showProblem(error));
    if (wanted()) element.ariaBusy = 'false';
  }
  return { element, update, leave: scroll.leave, share: () => shareChoices(replies) };
}
