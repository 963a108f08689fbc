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
  let shown = { query: '', pages: 1 };

  /** @param {Record<string, string>} query @param {number} pages */
  async function fetchPages(query, pages) {
    /** @type {Item[]} */
    const items = [];
    let { cursor } = query;
    do {
      const page = await api(resource, { ...query, ...(cursor && { cursor }), limit: PAGE_SIZE });
      items.push(...page[resource]);
      cursor = page.next_cursor;
    } while (cursor && --pages > 0);
    return { items, cursor };
  }

  /** The same query again gives as many pages as were on show. @param {Record<string, string>} query */
  async function load(query = {}) {
    const turn = ++latest;
    const key = JSON.stringify(query);
    if (!query.cursor && key !== shown.query) shown = { query: key, pages: 1 };
    try {
      const { items, cursor } = await fetchPages(query, query.cursor ? 1 : shown.pages);
      if (turn !== latest) return;
      const rows = items.map((item) => html('li', {}, row(item)));
      if (query.cursor) {
        shown.pages++;
        list.append(...rows);
        rows[0]?.querySelector('a')?.focus();
      } else fill(list, rows);
      const more = () => load({ ...query, cursor });
      fill(footer, cursor && button(say('page.more'), more), !list.firstChild && empty());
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
