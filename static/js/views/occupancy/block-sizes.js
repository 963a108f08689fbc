import { html, patch } from '../../lib/dom.js';
import { number, say } from '../../lib/sentences.js';

/** @param {Edit} edit @returns {Panel} */
export function createBlockSizes(edit) {
  const element = html('section', { class: 'card sizes' });

  /** @param {number} threads @param {boolean} isPresent */
  function chip(threads, isPresent) {
    const attributes = {
      'aria-label': say('page.sizes.try', { n: threads }),
      'aria-current': String(isPresent),
      onclick: () => edit({ threads }),
    };
    return html('button', attributes, number(threads, 0, false));
  }

  /** @param {Api.Analysis} analysis */
  function show({ block_sizes: sizes, launch }) {
    patch(
      element,
      html('h2', {}, say('page.sizes')),
      sizes &&
        html(
          'div',
          { class: 'chips' },
          sizes.best.map((n) => chip(n, n === launch.threads)),
        ),
      html('small', {}, sizes?.message ?? say('page.sizes.none')),
    );
  }
  return { element, show };
}
