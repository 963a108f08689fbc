// A program's copies, by direction and kind of host memory.
import { html } from '../../../lib/dom.js';
import { say, size } from '../../../lib/sentences.js';
import { measurement } from '../../../lib/units.js';
import { duration, numberOrDash, smallNote } from '../kernel-cells.js';

const HEADINGS = ['direction', 'count', 'bytes', 'time', 'rate'];

/** @param {Api.Copies} copy */
function row({ direction, pinned, count, bytes, gpu_time_ns }) {
  const kind = pinned !== null && say(pinned ? 'page.copies.pinned' : 'page.copies.pageable');
  const rate = measurement(gpu_time_ns ? bytes / gpu_time_ns : null, 'gb_per_s');
  const cells = [numberOrDash(count), size(bytes), duration(gpu_time_ns), html('strong', {}, rate)];
  return html(
    'tr',
    {},
    html('th', { scope: 'row' }, say(`page.copies.${direction}`), ' ', smallNote(kind)),
    cells.map((cell) => html('td', {}, cell)),
  );
}

/** @param {Api.Copies[]} copies */
export function copiesCard(copies) {
  const heads = HEADINGS.map((name) => html('th', { scope: 'col' }, say(`page.copies.${name}`)));
  const body = html('tbody', {}, copies.map(row));
  return html(
    'section',
    { class: 'card stack copies' },
    html('h2', {}, say('page.copies')),
    html('table', {}, html('thead', {}, html('tr', {}, heads)), body),
    html('small', {}, say('page.copies.help')),
  );
}
