// The kernels of one paste: with the worst status first.
import { fill, html } from '../../lib/dom.js';
import { percent, say } from '../../lib/sentences.js';
import { RESULT_CELLS } from '../../parts/launch/result-cells.js';
import { meter } from '../../parts/widgets.js';
import {
  smallNote,
  isSuggested,
  kernelLink,
  numberOrDash,
  sharedOf,
  spillsOf,
  occupancyOf,
  countBadge,
} from './kernel-cells.js';
import { collate, createTable } from './table.js';

/** @param {Api.Kernel} kernel */
function sharedCell(kernel) {
  const key = kernel.approximate.length ? 'page.kernels.about' : 'page.kernels.bytes';
  const n = kernel.launch.dynamic_shared;
  return [
    say(key, { n: sharedOf(kernel) }),
    smallNote(n > 0 && say('page.kernels.dynamic', { n })),
  ];
}

/** @param {Api.Kernel} kernel */
function spillsCell(kernel) {
  const { spill_stores, spill_loads, stack_bytes: n } = kernel;
  const bytes = spillsOf(kernel);
  const stack = smallNote(n ? say('page.kernels.stack', { n }) : null);
  if (!bytes) return [bytes === null ? numberOrDash(null) : say('page.choice.none'), stack];
  const values = { stores: numberOrDash(spill_stores), loads: numberOrDash(spill_loads) };
  return [html('span', { class: 'warning' }, say('page.kernels.spills', values)), stack];
}

/** @param {Api.Kernel} kernel */
function threadsCell({ launch: { threads }, best_block, largest_block: n }) {
  if (threads || !best_block) return numberOrDash(threads);
  return [
    html('span', { class: 'suggested' }, say('page.kernels.suggested', best_block)),
    smallNote(n ? say('page.kernels.largest', { n }) : null),
  ];
}

/** @param {Api.Kernel} kernel */
function occupancyCell(kernel) {
  const { result } = kernel;
  const level = occupancyOf(kernel);
  if (!level) return smallNote(say('page.kernels.needs_gpu'));
  if (result?.failure) return html('strong', { class: 'error' }, say('page.sweep.fails'));
  const { occupancy, blocks_per_sm: n } = level;
  const limit = result ? RESULT_CELLS.limit({ result, waves: null }) : '';
  return [
    html('span', { class: result ? 'level' : 'level guessed' }, meter(occupancy)),
    html('strong', {}, percent(occupancy)),
    smallNote(say(result ? 'page.kernels.blocks' : 'page.kernels.blocks_suggested', { n, limit })),
  ];
}

/** @param {Api.Kernel} kernel */
function profileCell({ profile }) {
  if (!profile) return numberOrDash(null);
  const { occupancy, achieved_occupancy: n, agrees } = profile;
  const figure = occupancy === null ? numberOrDash(null) : percent(occupancy);
  return [
    html('strong', { class: agrees === false && 'warning' }, figure),
    smallNote(n !== null && say('page.kernels.achieved', { n })),
  ];
}

/** @type {Column<Api.Kernel>[]} */
const COLUMNS = [
  { name: 'kernel', cell: kernelLink, value: (kernel) => kernel.display_name },
  {
    name: 'gpu',
    cell: ({ launch }) => launch.gpu ?? say('page.unknown'),
    value: ({ launch }) => launch.gpu,
  },
  {
    name: 'registers',
    cell: ({ launch }) => numberOrDash(launch.registers),
    value: ({ launch }) => launch.registers,
    descending: true,
  },
  { name: 'shared', cell: sharedCell, value: sharedOf, descending: true },
  { name: 'spills', cell: spillsCell, value: spillsOf, descending: true },
  { name: 'threads', cell: threadsCell, value: (kernel) => occupancyOf(kernel)?.threads },
  { name: 'occupancy', cell: occupancyCell, value: (kernel) => occupancyOf(kernel)?.occupancy },
];

/** @type {Column<Api.Kernel>} */
const PROFILE = { name: 'profile', cell: profileCell, value: ({ profile }) => profile?.occupancy };

/** @param {Api.Kernel} kernel */
function explanation({ result, profile }) {
  if (!result?.failure && !profile?.message) return null;
  const text = smallNote(profile?.message, profile?.agrees === false ? 'warning' : '');
  const summary = profile?.agrees && html('summary', {}, say('page.kernels.agrees'));
  return [
    smallNote(result?.failure?.message, 'error'),
    summary ? html('details', {}, summary, text) : text,
  ];
}

/** Each status with the class of its count, worst first. @type {Record<Api.Kernel['status'], string>} */
const TONES = { fails: 'error', spills: 'warning', not_checked: 'warning', runs: '', fine: 'good' };
const STATUSES = /** @type {Api.Kernel['status'][]} */ (Object.keys(TONES));

/** @param {Api.Kernel} kernel */
const differs = (kernel) => kernel.profile?.agrees === false;

/** @param {Api.Kernel} a @param {Api.Kernel} b */
function worstFirst(a, b) {
  const byStatus = STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status);
  return byStatus || collate(a.launch.gpu ?? '', b.launch.gpu ?? '');
}

export function createKernels() {
  const title = html('div', { class: 'tallies' });
  const guess = html('p', { class: 'muted' }, say('page.kernels.guess'));
  const table = createTable((/** @type {Api.Kernel} */ kernel) => kernel, explanation);

  /** @param {Api.Kernel[]} kernels @param {Api.KernelSummary} summary */
  function show(kernels, { counts }) {
    fill(
      title,
      html('h2', {}, say('page.kernels', { n: kernels.length })),
      STATUSES.map((status) =>
        countBadge(`page.kernels.status.${status}`, counts[status], TONES[status]),
      ),
      countBadge('page.kernels.differing', kernels.filter(differs).length, 'warning'),
    );
    guess.hidden = !kernels.some(isSuggested);
    const profiled = kernels.some(({ profile }) => profile);
    table.show([...kernels].sort(worstFirst), profiled ? [...COLUMNS, PROFILE] : COLUMNS);
  }
  const parts = [title, guess, table.element];
  return { element: html('section', { class: 'card stack kernels' }, parts), show };
}
