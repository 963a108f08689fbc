// One press does one thing, on every button, link and form.

/** @type {WeakSet<EventTarget>} */
const busy = new WeakSet();

/**
 * Calls a listener of `element`, unless the promise from its last press is still pending.
 * @param {Element} element @param {Event} event @param {(event: Event) => unknown} listener
 */
export async function press(element, event, listener) {
  if (busy.has(element)) return event.preventDefault();
  const work = listener(event);
  if (!(work instanceof Promise)) return;
  busy.add(element);
  await work.finally(() => busy.delete(element));
}

/** @param {Event} event @param {string} controls a selector */
function drop(event, controls) {
  const control = event.target instanceof Element && event.target.closest(controls);
  if (!control || control.hasAttribute('data-repeats')) return;
  event.preventDefault();
  event.stopPropagation();
}

/**
 * Ignores the rest of a double click and of a held Enter, which would otherwise reach whatever
 * the first press left there. A control that steps through something opts out with `data-repeats`.
 */
export function ignoreRepeats() {
  addEventListener('click', (event) => event.detail > 1 && drop(event, 'button, a'), true);
  addEventListener(
    'keydown',
    (event) => event.repeat && event.key === 'Enter' && drop(event, 'button, a, input'),
    true,
  );
}
