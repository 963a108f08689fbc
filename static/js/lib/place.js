// Where the reader was on each page. A page opens at its top; Back, Forward and a reload return to
// the place. The browser cannot do this itself, because it scrolls before a view has its answer.
import { keep, recall } from './tab-storage.js';

/** @type {Map<string, {top: number, focused?: Element | null}>} */
const places = new Map();
let page = '';
let returning = false;
let restoring = false;

const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (
  performance.getEntriesByType('navigation')
);
const last = arrival?.type !== 'navigate' && recall('place');
if (last) {
  places.set(last.page, last);
  returning = true;
}

history.scrollRestoration = 'manual';
addEventListener('popstate', () => (returning = true));
addEventListener('pagehide', () => keep('place', { page, top: scrollY }));

/**
 * Calls `draw`, which puts a page on show.
 * @param {string} next names the page @param {boolean} resumes whether a link also returns to the place
 * @param {() => void} draw
 */
export function turnTo(next, resumes, draw) {
  const moves = next !== page;
  if (moves && !restoring) places.set(page, { top: scrollY, focused: document.activeElement });
  draw();
  if (moves) {
    restoring = (returning || resumes) && places.has(next);
    scrollTo(0, restoring ? (places.get(next)?.top ?? 0) : 0);
  }
  page = next;
  returning = false;
}

/** Finishes a return, once the page has its full height. */
export function settle() {
  const place = restoring && places.get(page);
  restoring = false;
  if (!place) return;
  if (place.focused instanceof HTMLElement && place.focused.closest('main'))
    place.focused.focus({ preventScroll: true });
  scrollTo(0, place.top);
}
