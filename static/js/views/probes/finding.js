// All that one finished run says of itself, with another's laid over it.
import { html } from '../../lib/dom.js';
import { language, say } from '../../lib/sentences.js';
import { notice } from '../../parts/widgets.js';
import { drawPlots } from './charts/draw.js';
import { compareFigures, drawConditions, drawFigures } from './figures.js';
import { laterNote, nameOf } from './selection.js';

/** @param {Api.Run} run */
const warnings = ({ conclusive, environment, later_run }) => [
  later_run && html('p', { class: 'warning' }, laterNote(later_run)),
  conclusive === false && html('p', { class: 'warning' }, say('page.run.inconclusive')),
  environment?.busy === true && html('p', { class: 'warning' }, say('page.run.busy')),
];

/**
 * The first sentence answers the question, so it stands out.
 * @param {string} verdict
 */
function drawVerdict(verdict) {
  const [first] = new Intl.Segmenter(language, { granularity: 'sentence' }).segment(verdict);
  const lead = first?.segment ?? '';
  return html('div', {}, html('h2', {}, lead), html('p', {}, verdict.slice(lead.length)));
}

/** @param {Api.Run} run @param {Api.Run} [other] */
export function drawFinding(run, other) {
  if (run.status !== 'done') return notice(say(`page.run.${run.status}`), run.error?.message ?? '');
  const runs = other ? [run, other] : [run];
  const summary = html(
    'section',
    { class: 'card stack finding' },
    drawVerdict(run.verdict ?? ''),
    warnings(run),
    run.omitted_plots?.map((title) =>
      html('p', { class: 'warning' }, say('page.run.omitted_plot', { title })),
    ),
    other
      ? html(
          'div',
          { class: 'muted' },
          html('h3', {}, nameOf(other)),
          other.verdict,
          warnings(other),
        )
      : drawFigures(run),
  );
  return [
    summary,
    drawPlots(runs.map((each) => ({ series: each.series, name: nameOf(each) }))),
    other && html('section', { class: 'card differences' }, compareFigures(runs)),
    runs.map(drawConditions),
  ];
}
