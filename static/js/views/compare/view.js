import { Problem } from '../../lib/api.js';
import { fill } from '../../lib/dom.js';
import { createLaunchEditor } from '../../parts/launch/editor.js';
import { gpusAsText, portableGpu } from '../../parts/launch/gpus.js';
import { chosenGpus, createChooser } from './chooser.js';
import { createHeatmap } from './heatmap.js';
import { createTable } from './table.js';

/** @returns {View} */
export function createView() {
  const { view, answer, texts, edit, canonical } = createLaunchEditor('compare', fetchExtra, paint);
  const chooser = createChooser(edit);
  const table = createTable(texts, chooser.element);
  const heatmap = createHeatmap(edit);
  fill(answer, table.element, heatmap.element);

  /**
   * A refused list of GPUs is shown beside the chooser, where it can be put right.
   * @param {Record<string, string>} launch @param {Ask} ask
   * @returns {Promise<[{results: Api.ComparedGpu[]} | Problem, Api.Heatmap, void]>}
   */
  function fetchExtra(launch, ask) {
    const gpus = gpusAsText(chosenGpus());
    const compared = ask('compare', gpus ? { ...launch, gpus } : launch).catch((error) => {
      if (gpus && error instanceof Problem && error.status >= 400 && error.status < 500)
        return error;
      throw error;
    });
    return Promise.all([compared, ask('heatmap', launch), chooser.load()]);
  }

  /** @param {Api.Analysis} analysis @param {Awaited<ReturnType<typeof fetchExtra>>} extra */
  function paint(analysis, [compared, map]) {
    chooser.show();
    if (compared instanceof Problem) table.showError(compared.message);
    else table.show(compared.results);
    heatmap.show(analysis, map);
  }

  async function content() {
    const gpus = await Promise.all(chosenGpus().map(portableGpu));
    return { launch: await canonical(), ...(gpus.length > 0 && { gpus }) };
  }

  return { ...view, share: () => [{ kind: 'comparison', content }] };
}
