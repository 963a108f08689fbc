import { html, patch } from '../../lib/dom.js';
import { percent, say } from '../../lib/sentences.js';
import { asChanges } from '../../parts/launch/fields.js';

/** @param {Api.Tip} advice @param {Edit} edit */
function adviceRow({ message, changes, tune_command }, edit) {
  const onclick = () => edit(asChanges(changes));
  const apply = html('span', {}, say('page.advice.apply'));
  // A cut's warning follows its first sentence. It stands outside the button, to be selected.
  const [, advice, warning] = /^(.*?[)）][.。])(.*)$/.exec(tune_command ? message : '') ?? [];
  const button = html('button', { class: 'plain', onclick }, advice ?? message, ' ', apply);
  const words = warning?.replace(tune_command ?? '', '');
  return html('li', {}, button, words && html('small', {}, words, html('code', {}, tune_command)));
}

/** @param {Edit} edit @param {HTMLElement} tools @returns {Panel} */
export function createVerdict(edit, tools) {
  const figure = html('div', { class: 'figure' });
  const status = html('div', { role: 'status' });
  const steps = html('ul', { class: 'advice' });
  const asides = html('div', { class: 'headroom' });
  const warnings = html('div');
  const fold = html(
    'details',
    { class: 'cautions' },
    html('summary', {}, say('page.cautions')),
    warnings,
  );
  const words = html('div', { class: 'words' }, status, steps, asides, fold);
  const element = html('section', { class: 'card verdict' }, figure, words, tools);
  const paragraph = (/** @type {{message: string} | null} */ item) =>
    item && html('p', {}, item.message);

  /** @param {Api.Analysis} analysis */
  function show({ result, advice, headroom, cautions }) {
    const { failure, verdict, warps_per_sm: n, max_warps_per_sm: max } = result;
    element.classList.toggle('fails', Boolean(failure));
    patch(
      figure,
      html('strong', {}, percent(result.occupancy)),
      html('small', {}, say('page.verdict.warps', { n, max })),
    );
    patch(
      status,
      html('h2', {}, verdict),
      failure && !verdict.includes(failure.message) && paragraph(failure),
      failure?.others.map(paragraph),
    );
    patch(
      steps,
      advice.map((item) => adviceRow(item, edit)),
    );
    patch(asides, [headroom, ...result.notes].map(paragraph));
    patch(warnings, cautions.map(paragraph));
    fold.hidden = !cautions.length;
  }
  return { element, show };
}
