/**
 * @typedef {object} Tool
 * @property {string} name
 * @property {Record<string, string>} programs The name that tests ask for, and the program's own.
 * @property {string} versionFlag
 * @property {string[]} [debian]
 * @property {string[]} [conda]
 * @property {boolean} [playwright]
 */

/**
 * What a source has put on disk.
 * @typedef {object} Fetched
 * @property {(program: string) => string | undefined} locate
 * @property {Record<string, string>} [env] What its programs need in order to run from there.
 */

/** @type {Tool} */
export const BUBBLEWRAP = {
  name: 'bubblewrap',
  programs: { bwrap: 'bwrap' },
  versionFlag: '--version',
  debian: ['bubblewrap'],
  conda: ['bubblewrap'],
}

/** @type {Tool} */
export const POSTGRES = {
  name: 'postgresql',
  programs: { initdb: 'initdb', postgres: 'postgres' },
  versionFlag: '--version',
  debian: ['postgresql'],
  conda: ['postgresql'],
}

/** @type {Tool} */
export const REDIS = {
  name: 'redis',
  programs: { 'redis-server': 'redis-server' },
  versionFlag: '--version',
  debian: ['redis-server'],
  conda: ['redis-server'],
}

/** @type {Tool} */
export const NGINX = {
  name: 'nginx',
  programs: { nginx: 'nginx' },
  versionFlag: '-v',
  debian: ['nginx'],
  conda: ['nginx'],
}

/** @type {Tool} */
export const CHROMIUM = {
  name: 'chromium',
  programs: { chromium: 'chromium' },
  versionFlag: '--version',
  debian: ['chromium', 'fonts-liberation'],
  playwright: true,
}

/** @type {Tool} */
export const NODE_24 = {
  name: 'node24',
  programs: { node24: 'node' },
  versionFlag: '--version',
  conda: ['nodejs=24'],
}
