import { loadParts } from '../../lib/load.js';
import { button } from '../widgets.js';

/**
 * A button that opens the share dialog, whose code is fetched on the first press.
 * @param {string} label @param {string} kind its class
 * @param {() => ShareChoice[]} choices @param {(error: unknown) => void} onError
 */
export function createShareButton(label, kind, choices, onError) {
  const open = () =>
    loadParts(['opened-share', 'share'], () => import('./dialog.js'))
      .then(({ openShareDialog }) => openShareDialog(choices()))
      .catch(onError);
  return button(label, open, kind);
}
