// One SM, filled block by block. Warps are dealt to the schedulers in turn.
import { html, patch } from '../../lib/dom.js';
import { say } from '../../lib/sentences.js';

const COLOURS = 8;

/** @template T @param {number} length @param {(index: number) => T} make */
const times = (length, make) => Array.from({ length }, (_, index) => make(index));

/** @param {number} block @param {number} share of its track @param {Child} [child] */
function piece(block, share, child) {
  const title = say('page.sm.block', { n: block + 1 });
  return html(
    'i',
    { title, 'data-block': block, '--colour': `var(--c${block % COLOURS})`, '--share': share },
    child,
  );
}

/** @param {string} name @param {string} text @param {Child} tracks */
function row(name, text, tracks) {
  return [
    html('h3', {}, say(`page.resource.${name}`), html('small', {}, text)),
    html('div', { class: `tracks ${name}` }, tracks),
  ];
}

/**
 * For each scheduler, the block that owns each of its warps.
 * @param {Api.Analysis} analysis
 */
function dealWarps({ result, allocation: { partitions, warps_per_block } }) {
  const owners = times(result.warps_per_sm, (warp) => Math.floor(warp / warps_per_block));
  return times(partitions, (partition) =>
    owners.filter((_, warp) => warp % partitions === partition),
  );
}

/** @param {Api.Analysis} analysis */
function warpRow(analysis) {
  const { warps_per_sm: used, max_warps_per_sm: total } = analysis.result;
  const slots = Math.ceil(total / analysis.allocation.partitions);
  const tracks = dealWarps(analysis).map((owners) =>
    html(
      'div',
      { '--columns': slots > 8 ? Math.ceil(slots / 2) : slots },
      times(slots, (slot) => (slot < owners.length ? piece(owners[slot], 1) : html('i'))),
    ),
  );
  return row('warps', say('page.sm.used', { used, total }), tracks);
}

/** @param {Api.Analysis} analysis */
function registerRow(analysis) {
  const { gpu, result, allocation } = analysis;
  const { registers_per_warp: perWarp, registers_per_block: perBlock } = allocation;
  const total = gpu.registers_per_sm;
  const capacity = total / allocation.partitions;
  const cost = perWarp ?? perBlock;
  const dealt =
    perWarp === null ? [times(result.blocks_per_sm, (block) => block)] : dealWarps(analysis);
  const stranded = dealt.map(({ length }) => {
    const left = capacity - length * cost;
    return length > 0 && left > 0 && left < cost;
  });
  const tracks = dealt.map((owners, partition) =>
    html(
      'div',
      {},
      [...new Set(owners)].map((block) =>
        piece(block, (owners.filter((owner) => owner === block).length * cost) / capacity),
      ),
      stranded[partition] && html('i', { class: 'stranded' }),
    ),
  );
  const hatched = perWarp === null ? 'page.sm.stranded_block' : 'page.sm.stranded';
  const used = dealt.flat().length * cost;
  return row(
    'registers',
    say(stranded.includes(true) ? hatched : 'page.sm.used', { used, total }),
    tracks,
  );
}

/** @param {Api.Analysis} analysis */
function sharedRow({ result, allocation }) {
  const { shared_per_block: cost, shared_overhead: overhead, shared_capacity: total } = allocation;
  const blocks = cost ? result.blocks_per_sm : 0;
  const pieces = times(blocks, (block) =>
    piece(block, cost / total, html('b', { '--share': overhead / cost })),
  );
  const text = say(overhead && blocks ? 'page.sm.overhead' : 'page.sm.shared', {
    used: blocks * cost,
    total,
    overhead,
  });
  return row('shared', text, html('div', {}, pieces));
}

/** @returns {Panel} */
export function createSm() {
  const caption = html('small');
  const picture = html('div');

  /**
   * Dims every block but the one under the pointer.
   * @param {EventTarget | null} target
   */
  function highlight(target) {
    const block = target instanceof Element && target.closest('i')?.dataset.block;
    for (const item of picture.querySelectorAll('i')) {
      item.classList.toggle('dim', Boolean(block) && item.dataset.block !== block);
    }
  }
  picture.onpointerover = (event) => highlight(event.target);
  picture.onpointerleave = () => highlight(null);

  /** @param {Api.Analysis} analysis */
  function show(analysis) {
    const legend =
      analysis.allocation.partitions > 1 ? 'page.sm.legend' : 'page.sm.legend_undivided';
    patch(caption, say(analysis.result.failure ? 'page.sm.empty' : legend));
    patch(picture, warpRow(analysis), registerRow(analysis), sharedRow(analysis));
  }
  return {
    element: html(
      'section',
      { class: 'card sm' },
      html('h2', {}, say('page.sm'), caption),
      picture,
    ),
    show,
  };
}
