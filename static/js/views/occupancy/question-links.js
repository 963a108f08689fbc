import { link } from '../../lib/address.js';
import { html } from '../../lib/dom.js';
import { say } from '../../lib/sentences.js';

const FEATURED = ['grid', 'latency', 'arrays'];

/** A few of the common questions, and the way to the rest. */
export function questionLinks() {
  const links = [...FEATURED, null].map((question) =>
    link({ view: 'questions', question }, {}, say(`page.questions.${question ?? 'all'}`)),
  );
  return html(
    'section',
    { class: 'question-links' },
    html('h2', {}, say('page.questions')),
    links.map((anchor) => html('p', {}, anchor)),
  );
}
