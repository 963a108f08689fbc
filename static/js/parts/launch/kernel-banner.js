// Says which pasted kernel a launch came from, and what in it did not come from the paste.
import { link, query } from '../../lib/address.js';
import { html } from '../../lib/dom.js';
import { say } from '../../lib/sentences.js';
import { openedKernels } from '../paste-store.js';
import { gpuAsText, gpuName } from './gpus.js';

export function kernelBanner() {
  const kernel = openedKernels.get(query().get('kernel') ?? '');
  const threads = query().get('suggested');
  const suggested = threads && threads === query().get('threads');
  if (!kernel && !suggested) return null;
  const built = kernel?.launch.gpu ? gpuAsText(kernel.launch.gpu) : null;
  return html(
    'section',
    { class: 'card opened origin' },
    kernel &&
      html(
        'div',
        { class: 'heading' },
        html('h2', {}, kernel.display_name ?? say('page.origin.unnamed')),
        query().has('paste') && link({ view: 'kernels' }, {}, say('page.origin.back')),
      ),
    built &&
      built !== query().get('gpu') &&
      html('p', { class: 'warning' }, say('page.origin.other_gpu', { name: gpuName(built) })),
    suggested && html('p', { class: 'warning' }, say('page.origin.suggested', { threads })),
    kernel?.threads_from === 'bound' &&
      String(kernel.launch.threads) === query().get('threads') &&
      html('p', {}, say('page.origin.bound')),
    Boolean(kernel?.approximate.length) && html('p', {}, say('page.origin.approximate')),
  );
}
