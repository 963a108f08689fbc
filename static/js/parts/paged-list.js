import { api } from '../lib/api.js';
import { fill, html } from '../lib/dom.js';
import { say } from '../lib/sentences.js';
import { button, errorNotice } from './widgets.js';

const PAGE_SIZE = '20';

/**
 * A list of a paged resource that grows on request.
 * @template Item
 * @param {string} resource @param {(item: Item) => Child} row @param {() => Child} empty
 */
export function createPagedList(resource, row, empty) {
  const list = html('ul', { class: 'rows' });
  const footer = html('div', { class: 'more' });
  let latest = 0;

  /** @param {Record<string, string>} query */
  async function load(query = {}) {
    const turn = ++latest;
    try {
      const page = await api(resource, { ...query, limit: PAGE_SIZE });
      if (turn !== latest) return;
      /** @type {Item[]} */
      const items = page[resource];
      const rows = items.map((item) => html('li', {}, row(item)));
      if (query.cursor) {
        list.append(...rows);
        rows[0]?.querySelector('a')?.focus();
      } else fill(list, rows);
      const more = () => load({ ...query, cursor: page.next_cursor });
      fill(footer, page.next_cursor && button(say('page.more'), more), !list.firstChild && empty());
    } catch (error) {
      if (turn === latest)
        fill(
          footer,
          errorNotice(error, () => load(query)),
        );
    }
  }

  return { element: html('div', {}, list, footer), load };
}
