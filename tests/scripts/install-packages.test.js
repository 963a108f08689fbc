// The script runs on a pretend host: PATH holds only fakes and a few plain tools.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { root, temporaryFolder } from '../support/paths.js';

const SCRIPT = path.join(root, 'scripts/install-packages.sh');
const TOOLS = ['bash', 'sh', 'env', 'sort', 'xargs', 'echo', 'grep', 'script'];
const PRESENT = [
  'make',
  'c++',
  'npm',
  'chromium',
  'nginx',
  'openssl',
  'sqlite3',
  'prometheus',
  'cmark-gfm',
  'python3',
];
const JAMMY = 'ID=ubuntu\nVERSION_ID=22.04\nUBUNTU_CODENAME=jammy';

const installed = (name) => `grep -qx "${name}" "$HOME/installed"`;
const FAKES = {
  'apt-get': `case "$*" in
    *update) echo update >>"$HOME/log"; : >"$HOME/lists" ;;
    *--download-only*) [ -e "$HOME/lists" ] ;;
    *) shift 5; echo "install $*" >>"$HOME/log"; printf '%s\\n' "$@" >>"$HOME/installed" ;;
    esac`,
  'dpkg-query': `${installed('$4')} && echo 'install ok installed'`,
  cc: `read -r line; case $line in
    *jansson*) ${installed('libjansson-dev')} ;;
    *sqlite3*) ${installed('libsqlite3-dev')} ;;
    esac`,
  sudo: 'echo sudo >>"$HOME/log"; exec "$@"',
  systemctl: 'shift; echo "$*" >>"$HOME/log"',
  id: 'echo 0',
  node: 'echo v20.0.0',
  ...Object.fromEntries(PRESENT.map((name) => [name, 'true'])),
};

/** A Debian host that lacks SQLite. A fake given as null is not on it. */
function makeHost(t, { fakes = {}, files = {} } = {}) {
  const home = temporaryFolder(t);
  const write = (name, text) => fs.writeFileSync(path.join(home, name), text, { mode: 0o755 });
  const contents = { installed: 'libjansson-dev\n', lists: '', log: '', release: 'ID=debian' };
  const tools = execFileSync('bash', ['-c', 'type -P "$@"', '-', ...TOOLS], { encoding: 'utf8' });

  for (const tool of tools.trim().split('\n')) {
    fs.symlinkSync(tool, path.join(home, path.basename(tool)));
  }
  for (const [name, text] of Object.entries({ ...contents, ...files })) {
    if (text !== null) write(name, text);
  }
  for (const [name, text] of Object.entries({ ...FAKES, ...fakes })) {
    if (text !== null) write(name, `#!/bin/sh\n${text}\n`);
  }
  const env = { PATH: home, HOME: home, OS_RELEASE: path.join(home, 'release') };
  return (command, args, input) => ({
    ...spawnSync(command, args, { env, input, encoding: 'utf8' }),
    log: fs.readFileSync(path.join(home, 'log'), 'utf8'),
  });
}

const cases = {
  'only what is missing is installed, and it is named first': {
    log: 'install libsqlite3-dev\n',
    says: /will install these missing packages: libsqlite3-dev\n/,
  },
  'a complete host is left alone, in silence': {
    files: { installed: 'libjansson-dev\nlibsqlite3-dev\n' },
    says: /^$/,
  },
  'the package lists are updated when the download needs it': {
    files: { lists: null },
    log: 'update\ninstall libsqlite3-dev\n',
  },
  'a user other than root goes through sudo': {
    fakes: { id: 'echo 1000' },
    log: 'sudo\nsudo\ninstall libsqlite3-dev\n',
  },
  'without sudo, the command for root is given': {
    fakes: { id: 'echo 1000', sudo: null },
    status: 1,
    says: /As root, run: apt-get install libsqlite3-dev/,
  },
  'a failed installation fails the script': {
    fakes: { 'apt-get': 'echo disk full; false' },
    status: 1,
    says: /disk full\napt-get could not install: libsqlite3-dev/,
  },
  '--check names the package and installs nothing': {
    args: ['--check', 'build'],
    status: 1,
    says: /sudo apt-get install libsqlite3-dev\n/,
  },
  'Fedora is told its own names': {
    fakes: { 'apt-get': null, dnf: 'false' },
    status: 1,
    says: /sudo dnf install sqlite-devel\n/,
  },
  'Arch is told its own names': {
    fakes: { 'apt-get': null, pacman: 'false' },
    status: 1,
    says: /sudo pacman -S sqlite\n/,
  },
  "an unknown system is told Debian's names": {
    fakes: { 'apt-get': null },
    status: 1,
    says: /Debian packages: libsqlite3-dev\n/,
  },
  "Ubuntu 22.04's old Node.js is not installed, and a way out is given": {
    args: ['test'],
    fakes: { node: null, npm: null },
    files: { release: JAMMY },
    status: 1,
    says: /Node.js 18.18 or later.*snap install node/,
  },
  "Ubuntu's Chromium is explained when its snap does not start": {
    args: ['test'],
    fakes: { chromium: null, 'chromium-browser': 'false' },
    files: { release: JAMMY },
    status: 1,
    log: 'install chromium-browser\n',
    says: /snap.*set CHROMIUM/,
  },
  'Google Chrome serves for Chromium': {
    args: ['test'],
    fakes: { chromium: null, 'google-chrome': 'true' },
    says: /^$/,
  },
  'a server that the tests need is neither started nor left enabled, even after a failure': {
    args: ['test'],
    fakes: { prometheus: null },
    status: 1,
    log: [
      'mask --runtime prometheus.service',
      'install prometheus',
      'unmask --runtime prometheus.service',
      'disable prometheus.service\n',
    ].join('\n'),
  },
  'running brings the demangler, the rasteriser and a Chinese font': {
    args: ['--check', 'run'],
    fakes: { 'fc-list': 'true' },
    status: 1,
    says: /sudo apt-get install binutils fonts-noto-cjk librsvg2-bin\n/,
  },
  'RHEL is told to ask for the font by its language, in words that a shell takes': {
    args: ['run'],
    fakes: {
      'apt-get': null,
      dnf: 'false',
      'c++filt': 'true',
      'rsvg-convert': 'true',
      'fc-list': 'true',
    },
    status: 1,
    says: /sudo dnf install font\\\(:lang=zh-cn\\\)\n/,
  },
  'any Chinese font serves': {
    args: ['run'],
    fakes: { 'c++filt': 'true', 'rsvg-convert': 'true', 'fc-list': 'echo WenQuanYi' },
    says: /^$/,
  },
  'an unknown group is refused': { args: ['cuda'], status: 1, says: /Usage/ },
};

for (const [name, { args = ['build'], status = 0, log = '', says, ...host }] of Object.entries(
  cases,
)) {
  test(name, (t) => {
    const result = makeHost(t, host)(SCRIPT, args);
    assert.equal(result.status, status, result.stderr);
    assert.equal(result.log, log);
    if (says) assert.match(result.stderr, says);
  });
}

test('on a terminal it asks, and no means no', (t) => {
  const run = makeHost(t);
  const answer = (text) => run('script', ['-qec', `'${SCRIPT}' build`, '/dev/null'], text);

  const refused = answer('n\n');
  assert.match(refused.stdout, /libsqlite3-dev\s+Install them now\?/);
  assert.deepEqual([refused.status, refused.log], [1, '']);
  assert.equal(answer('\n').log, 'install libsqlite3-dev\n');
});
