import { spawnSync } from 'node:child_process';
import { accessSync, constants, existsSync, readdirSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';

export const OLDEST_POSTGRES = 15;
export const OLDEST_REDIS = 7;

/** @returns {string[]} */
const pathFolders = () => (process.env.PATH ?? '').split(delimiter).filter(Boolean);

/**
 * @param {string} path
 * @returns {boolean}
 */
function isExecutable(path) {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/**
 * @param {string[]} names
 * @param {string[]} [folders]
 * @returns {string[]}
 */
function findAll(names, folders = pathFolders()) {
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).filter(isExecutable);
}

/**
 * @param {...string} names In order of preference.
 * @returns {string | undefined}
 */
export function findProgram(...names) {
  return findAll(names)[0];
}

/**
 * Also in the folders that are off an ordinary user's PATH.
 * @param {string} name
 * @returns {string | undefined}
 */
export function findSystemProgram(name) {
  return findAll([name], [...pathFolders(), '/usr/sbin', '/sbin'])[0];
}

/**
 * @param {string} program
 * @returns {number}
 */
function majorVersion(program) {
  const { stdout } = spawnSync(program, ['--version'], { encoding: 'utf8' });
  return Number(/\d+/.exec(stdout)?.[0]);
}

/**
 * Debian, Homebrew and Red Hat keep each major version in a folder of its own, off the PATH.
 * @returns {string[]}
 */
function versionedPostgresFolders() {
  const homes = {
    '/usr/lib/postgresql': '',
    '/opt/homebrew/opt': 'postgresql',
    '/usr/local/opt': 'postgresql',
    '/usr': 'pgsql-',
  };
  return Object.entries(homes)
    .filter(([home]) => existsSync(home))
    .flatMap(([home, prefix]) =>
      readdirSync(home)
        .filter((name) => name.startsWith(prefix))
        .map((name) => join(home, name, 'bin'))
        .sort()
        .reverse(),
    );
}

/**
 * @param {number} [major] The version that existing data needs.
 * @returns {string | undefined} The folder that holds `postgres` and `initdb`.
 */
export function findPostgres(major) {
  const found = findAll(['postgres'], [...pathFolders(), ...versionedPostgresFolders()]).find((program) =>
    major ? majorVersion(program) === major : majorVersion(program) >= OLDEST_POSTGRES,
  );
  return found && dirname(realpathSync(found));
}

/** @returns {string | undefined} */
export function findRedis() {
  return findAll(['redis-server', 'valkey-server']).find((program) => majorVersion(program) >= OLDEST_REDIS);
}

/** @returns {string | undefined} */
export function findChromium() {
  const macApps = ['Chromium', 'Google Chrome'].map(
    (app) => `/Applications/${app}.app/Contents/MacOS/${app}`,
  );
  return (
    process.env.CROSSRUN_CHROMIUM ||
    (findProgram('chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome') ??
      macApps.find(isExecutable))
  );
}
