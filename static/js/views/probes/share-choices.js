// What can be saved of the runs on show.
import { say } from '../../lib/sentences.js';
import { partOf } from './selection.js';

/** @param {(Api.Run | undefined)[]} runs */
const finished = (runs) => runs.flatMap((run) => (run?.status === 'done' ? run.id : []));

/** The finished runs of one probe; for the profile, the run of them all or else its parts. @param {RunSelection | undefined} selection @param {string} probe */
function idsOf(selection, probe) {
  if (probe !== 'all') return finished([partOf(selection, probe)]);
  return finished(selection?.run?.status === 'done' ? [selection.run] : (selection?.parts ?? []));
}

/** @param {string} name @param {Api.Run['id'][]} ids @param {Values} [values] @returns {ShareChoice[]} */
function offer(name, ids, values) {
  const label = say(`page.share.choice.${name}`, values);
  return ids.length ? [{ kind: 'runs', label, content: () => ids }] : [];
}

/** @param {RunSelection} selection @param {string} chosen the probe of the menu @param {RunSelection} [other] */
export function shareChoices(selection, chosen, other) {
  const probe = selection.run && selection.run.probe !== 'all' ? selection.run.probe : chosen;
  const [own, others] = [idsOf(selection, probe), idsOf(other, probe)];
  const n = finished(selection.parts).length;
  return [
    ...offer('overlay', own.length && others.length ? [...own, ...others] : []),
    ...offer('run', probe === 'all' ? [] : own),
    ...offer('profile', probe === 'all' || n > 1 ? idsOf(selection, 'all') : [], { n }),
  ];
}
