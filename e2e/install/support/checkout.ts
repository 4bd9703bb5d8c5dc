import { cpSync, existsSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { ROOT } from '../../../scripts/root.mjs'
import { type Env, launch } from '../../support/processes'

/** A user's shell: the machine's settings for npm, and nothing that `npm test` or Paddock's own settings added. */
export function shellEnv(more: Env = {}): Env {
  const added =
    /^(?:npm_(?!config_(?:registry|cache|userconfig)$)|PADDOCK_|VITEST|(?:NODE_ENV|INIT_CWD|DATABASE_URL|REDIS_URL)$)/
  const folders = process.env.PATH!.split(delimiter).filter((folder) => !folder.endsWith('node_modules/.bin'))
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !added.test(name))),
    PATH: [dirname(process.execPath), ...folders].join(delimiter),
    npm_config_prefer_offline: 'true',
    npm_config_audit: 'false',
    npm_config_update_notifier: 'false',
    ...more,
  }
}

/** Runs a program to its end, and throws if it fails. */
export async function succeed(cwd: string, [command, ...args]: string[], env?: Env) {
  const result = await launch(command!, args, { cwd, env: shellEnv(env) }).done
  if (result.code !== 0)
    throw new Error(`${command} ${args.join(' ')} failed:\n${result.stdout}${result.stderr}`)
  return result
}

/** Makes `folder` a repository of the working tree, so that what is not yet committed is tested too. */
export async function commitWorkingTree(folder: string) {
  const { stdout } = await succeed(ROOT, [
    'git',
    'ls-files',
    '-z',
    '--cached',
    '--others',
    '--exclude-standard',
  ])
  const files = stdout.split('\0').filter((file) => file && existsSync(join(ROOT, file)))
  for (const file of files) cpSync(join(ROOT, file), join(folder, file))

  const git = ['git', '-c', 'user.name=test', '-c', 'user.email=test@example.com']
  for (const args of ['init -q', 'add .', 'commit -q -m snapshot'])
    await succeed(folder, [...git, ...args.split(' ')], { GIT_CONFIG_GLOBAL: '/dev/null' })
  return folder
}
