// Requests a second, against nginx serving the same bytes from a file.
import { withNginx } from './nginx.js';
import { alternate, report, withDaemon, wrkRate } from './support.js';

const LAUNCH = 'gpu=rtx+4090&threads=256&registers=48&static_shared=16K&grid=1000';
const WRK = ['--threads', '2', '--connections', '32', '--duration', '2s'];
const TARGETS = { occupancy: 0.8, analysis: 0.3 };

/** @param {string} url */
const rateOf = (url) => wrkRate([...WRK, url]);

await withDaemon(async (api) => {
  for (const [route, target] of Object.entries(TARGETS)) {
    const url = `${api}/${route}?${LAUNCH}`;
    const bytes = new Uint8Array(await (await fetch(url)).arrayBuffer());
    const rates = await withNginx(bytes, (file) =>
      alternate(
        () => rateOf(url),
        () => rateOf(file),
      ),
    );
    report({ name: `GET /${route} (${bytes.length} bytes)`, rival: 'nginx', target }, rates);
  }
});
