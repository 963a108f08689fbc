// The blocks that are resident at once, against those in the grid.
import { html, patch } from '../../lib/dom.js';
import { number, say } from '../../lib/sentences.js';
import { quantity } from '../../lib/units.js';
import { button } from '../../parts/widgets.js';

const MOST_BARS = 40;
const BARS_BEFORE_GAP = 8;

/** @param {string} title a key @param {Child} value @param {Child} detail */
function tile(title, value, detail) {
  return html('div', {}, html('dt', {}, say(title)), html('dd', {}, value), html('dd', {}, detail));
}

/** @param {Api.Analysis} analysis */
function residentTile({ result: { blocks_per_sm: blocks }, launch, waves }) {
  const title = 'page.waves.resident';
  if (!blocks) return tile(title, quantity(0, 'blocks'), say('page.waves.resident.none'));
  if (!waves) return tile(title, say('page.waves.resident.each', { n: blocks }), null);
  const how = waves.clusters_at_once
    ? say('page.waves.clusters.how', { n: waves.clusters_at_once, size: launch.cluster ?? 1 })
    : say('page.waves.resident.how', { blocks, n: waves.sm_count });
  return tile(title, quantity(waves.blocks_at_once, 'blocks'), how);
}

/** @param {Api.Analysis} analysis @param {(field: string) => void} focus */
function gridTile({ launch: { grid }, waves }, focus) {
  if (grid === null) {
    const enter = button(say('page.waves.grid.enter'), () => focus('grid'), 'plain');
    return tile('page.waves.grid', say('page.choice.unset'), enter);
  }
  const waits = (waves?.count ?? 0) > 1;
  return tile('page.waves.grid', quantity(grid, 'blocks'), waits && say('page.waves.grid.how'));
}

/** @param {NonNullable<Api.Waves>} waves */
function lastWaveTile({ last_wave_blocks: blocks, last_wave_fill: fill }) {
  if (fill === null) return null;
  return tile('page.waves.last', quantity(blocks, 'blocks'), say('page.waves.last.how', { fill }));
}

/**
 * A bar for each wave; a long run of full ones is cut short and counted.
 * @param {NonNullable<Api.Waves>} waves
 */
function strip({ count, last_wave_fill: share }) {
  if (count === null || share === null) return null;
  const drawn = count > MOST_BARS ? BARS_BEFORE_GAP : count - 1;
  const n = count - 1 - drawn;
  return html(
    'div',
    { class: 'strip', 'aria-hidden': 'true' },
    Array.from({ length: drawn }, () => html('i')),
    n > 0 && html('small', {}, say('page.waves.more', { n })),
    html('i', { class: share < 1 && 'partial', '--share': share }),
  );
}

/** @param {NonNullable<Api.Waves>} waves @param {Edit} edit */
function fullGrids({ full_grid_below, full_grid_above, last_wave_fill }, edit) {
  const grids = [full_grid_below, full_grid_above].filter((grid) => grid !== null);
  if (!grids.length || last_wave_fill === 1) return null;
  const chips = grids.map((grid) => {
    const label = say('page.waves.full.try', { n: grid });
    return html('button', { 'aria-label': label, onclick: () => edit({ grid }) }, number(grid));
  });
  return html('div', { class: 'chips' }, html('small', {}, say('page.waves.full')), chips);
}

/** @param {(field: string) => void} focus */
function askForSms(focus) {
  return html(
    'div',
    { class: 'chips' },
    html('span', {}, say('page.waves.unknown')),
    button(say('page.waves.unknown.gpu'), () => focus('gpu')),
    button(say('page.waves.unknown.count'), () => focus('sm_count')),
  );
}

/** @param {Edit} edit @param {(field: string) => void} focus @returns {Panel} */
export function createWaves(edit, focus) {
  const element = html('section', { class: 'card wide waves' });

  /** @param {Api.Analysis} analysis */
  function show(analysis) {
    const { waves, result, gpu } = analysis;
    const tiles = [residentTile(analysis), gridTile(analysis, focus), waves && lastWaveTile(waves)];
    const title = html('h2', {}, waves?.message ?? say('page.waves'));
    patch(
      element,
      html('div', { class: 'heading' }, title, waves && fullGrids(waves, edit)),
      waves && strip(waves),
      html('dl', { class: 'tiles' }, tiles),
      !waves && !result.failure && askForSms(focus),
      html(
        'small',
        {},
        waves &&
          (waves.count === 1 || waves.clusters_at_once !== null) &&
          html('p', {}, waves.detail),
        html('p', {}, say('page.waves.limits', { dims: quantity(gpu.max_grid_dims) })),
      ),
    );
  }
  return { element, show };
}
