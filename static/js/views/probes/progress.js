// A run under way, with the button that cancels it.
import { api } from '../../lib/api.js';
import { html, patch } from '../../lib/dom.js';
import { isActive } from '../../lib/runs.js';
import { say } from '../../lib/sentences.js';
import { button } from '../../parts/widgets.js';
import { partsOf } from './selection.js';

export function createProgress() {
  const status = html('strong', { role: 'status' });
  const count = html('small');
  const bar = html('progress', { 'aria-label': say('page.run.progress') });
  const stop = button(say('page.run.cancel'), cancel);
  const element = html(
    'section',
    { class: 'card waiting', hidden: true },
    status,
    bar,
    count,
    stop,
  );
  /** @type {Api.Run | undefined} */
  let shown;

  async function cancel() {
    try {
      await api(`runs/${shown?.id}/cancel`, {}, null);
    } catch {
      // The run ended first or the daemon is gone; following the run shows either.
    }
  }

  /** @param {Api.Run | undefined} run @param {number} total how many probes there are */
  function show(run, total = 0) {
    shown = run;
    element.hidden = !run || !isActive(run);
    if (!run) return;
    bar.value = run.progress;
    patch(status, say(`page.status.${run.status}`));
    patch(count, run.probe === 'all' && say('page.run.parts', { n: partsOf(run).length, total }));
  }
  return { element, show };
}
