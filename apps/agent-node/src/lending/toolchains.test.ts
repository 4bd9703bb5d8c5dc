import { expect, it, vi } from 'vitest'
import { makeMachine, stubHome } from '../sandbox/test-support/machine'
import { findToolchains } from './toolchains'

function home(files: Record<string, string>) {
  const machine = makeMachine(files)
  stubHome(machine.root)
  return machine.at
}

it('finds nothing in an empty home', async () => {
  home({})
  expect(await findToolchains()).toEqual([])
})

it.each([
  ['20', 'v20.10.0'],
  ['v20.9\r\n', 'v20.9.0'],
  ['lts/*', 'v20.9.0'],
  ['node', 'v22.1.0'],
  ['default', 'v22.1.0'],
  ['system', undefined],
])("follows nvm's default alias %j", async (alias, version) => {
  const versions = ['v8.0.0', 'v20.9.0', 'v20.10.0', 'v22.1.0'].map((name) => [
    `.nvm/versions/node/${name}/bin/node`,
    '',
  ])
  const aliases = {
    '.nvm/alias/default': alias,
    '.nvm/alias/lts/*': 'lts/iron\n',
    '.nvm/alias/lts/iron': 'v20.9.0\n',
  }
  const at = home({ ...Object.fromEntries(versions), ...aliases })
  const [nvm] = await findToolchains()
  expect(nvm.path).toEqual(version ? [at(`.nvm/versions/node/${version}/bin`)] : [])
})

it("honours each tool's variable, and mounts neither cargo's credentials nor mise's settings", async () => {
  const at = home({
    'n/versions/node/v20.0.0/bin/node': '',
    'r/toolchains/stable': '',
    'c/bin/cargo': '',
    'c/credentials.toml': 'token',
    'p/versions/3.12.0': '',
    'm/installs/go/1.21.5/bin/go': '',
    'm/installs/go/1.22.0/bin/go': '',
    'm/installs/jq/1.7/jq': '',
    '.config/mise/config.toml': '[tools]\ngo = ["1.21", "1.22"]\n[env]\nTOKEN = "secret"',
  })
  const variables = { NVM_DIR: 'n', RUSTUP_HOME: 'r', CARGO_HOME: 'c', PYENV_ROOT: 'p', MISE_DATA_DIR: 'm' }
  for (const [name, folder] of Object.entries(variables)) vi.stubEnv(name, at(folder))
  const found = await findToolchains()
  expect(found.flatMap(({ mounts }) => mounts)).toEqual(
    ['n/versions/node', 'r', 'c/bin', 'p', 'm/installs'].map((name) => ({
      source: at(name),
      target: at(name),
      access: 'read',
    })),
  )
  expect(found[3].path).toEqual([at('m/installs/go/1.21.5/bin'), at('m/installs/jq/1.7')])
})
