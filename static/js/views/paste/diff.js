// What changed between two logs, by kernel.
import { fill, html } from '../../lib/dom.js';
import { percent, say } from '../../lib/sentences.js';
import { compareLogs, KINDS, occupancyGain } from './join.js';
import {
  smallNote,
  kernelLink,
  numberOrDash,
  sharedOf,
  spillsOf,
  occupancyOf,
  countBadge,
} from './kernel-cells.js';
import { createTable } from './table.js';

/** @type {Record<string, string>} */
const TONES = { lost: 'error', spills: 'warning', gained: 'good' };

/**
 * One text if both logs give the same, else the earlier and the later.
 * @param {KernelChange} change @param {(kernel: Kernel) => string} write
 */
function fromTo({ kernel, before = kernel }, write) {
  const [from, to] = [write(before), write(kernel)];
  return from === to ? to : html('strong', {}, say('page.changes.from_to', { from, to }));
}

/**
 * @param {string} name @param {(kernel: Kernel) => number | null} figure
 * @returns {Column<KernelChange>} sorted by growth
 */
function figureColumn(name, figure, key = 'page.kernels.bytes') {
  /** @param {Kernel} kernel */
  function write(kernel) {
    const n = figure(kernel);
    return n === null ? numberOrDash(n) : say(key, { n });
  }
  return {
    name,
    cell: (change) => fromTo(change, write),
    value: ({ before, after }) => before && after && (figure(after) ?? 0) - (figure(before) ?? 0),
    descending: true,
  };
}

/** Blocks are counted only where they are of one size. @param {KernelChange} change */
function verdict({ kind, kernel, before = kernel }) {
  const [old, now] = [occupancyOf(before), occupancyOf(kernel)];
  const n = old && now?.threads === old.threads && Math.abs(now.blocks_per_sm - old.blocks_per_sm);
  if (kind === 'lost' && kernel.result?.failure) return say('page.change.fails');
  if (n && (kind === 'lost' || kind === 'gained')) return say(`page.change.${kind}_blocks`, { n });
  return say(`page.change.${kind}`);
}

/** @param {Kernel} kernel */
function occupancyText(kernel) {
  const level = occupancyOf(kernel);
  if (kernel.result?.failure) return say('page.sweep.fails');
  return level ? percent(level.occupancy) : numberOrDash(null);
}

/** @param {KernelChange} change */
function threadsCell(change) {
  const { kernel, before = kernel } = change;
  const guessed = [before, kernel].some(({ result, best_block }) => !result && best_block);
  return [
    fromTo(change, (each) => numberOrDash(occupancyOf(each)?.threads ?? null)),
    smallNote(guessed && say('page.changes.suggested')),
  ];
}

/** @type {Column<KernelChange>[]} */
const COLUMNS = [
  {
    name: 'kernel',
    cell: ({ kernel }) => kernelLink(kernel),
    value: ({ kernel }) => kernel.display_name,
  },
  {
    name: 'gpu',
    cell: ({ kernel }) => kernel.launch.gpu ?? say('page.unknown'),
    value: ({ kernel }) => kernel.launch.gpu,
  },
  {
    name: 'change',
    cell: (change) => html('strong', { class: TONES[change.kind] }, verdict(change)),
    value: ({ kind }) => KINDS.indexOf(kind),
  },
  figureColumn('registers', ({ launch }) => launch.registers, 'page.changes.count'),
  figureColumn('shared', sharedOf),
  figureColumn('spills', spillsOf),
  { name: 'threads', cell: threadsCell },
  { name: 'occupancy', cell: (change) => fromTo(change, occupancyText), value: occupancyGain },
];

/** The changes that have no column. @param {KernelChange} change */
function otherChanges({ kernel, before = kernel }) {
  const pairs = Object.entries({
    barriers: [before.launch.barriers, kernel.launch.barriers],
    stack: [before.stack_bytes, kernel.stack_bytes],
  });
  const texts = pairs.flatMap(([name, [from, to]]) =>
    from === null || to === null || from === to ? [] : say(`page.changes.${name}`, { from, to }),
  );
  return smallNote([kernel.result?.failure?.message ?? [], texts].flat().join(' '));
}

/** @param {Child} [actions] */
export function createDiff(actions) {
  const title = html('div', { class: 'tallies' });
  const help = html('p', { class: 'muted' });
  const table = createTable((/** @type {KernelChange} */ { kernel }) => kernel, otherChanges);

  /** @param {Kernel[]} before @param {Kernel[]} after */
  function show(before, after) {
    const { changes, unchanged } = compareLogs(before, after);
    const count = (/** @type {string} */ kind) => changes.filter((c) => c.kind === kind).length;
    fill(
      title,
      html('h2', {}, say(changes.length ? 'page.changes' : 'page.changes.none')),
      KINDS.map((kind) => countBadge(`page.tally.${kind}`, count(kind), TONES[kind])),
      countBadge('page.tally.same', unchanged),
    );
    const guessed = changes.some(({ kernel }) => !kernel.result && kernel.best_block);
    fill(help, say(guessed ? 'page.changes.guess' : 'page.changes.help'));
    table.show(changes, COLUMNS);
  }
  const top = html('div', { class: 'heading' }, title, actions);
  const element = html('section', { class: 'card stack changes' }, top, help, table.element);
  return { element, show };
}
