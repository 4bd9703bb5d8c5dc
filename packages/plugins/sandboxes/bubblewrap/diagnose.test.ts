import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { diagnose, notInstalled } from './diagnose'

const machine = (programs: string[], settings = {}, isRoot = false) => ({
  isRoot,
  findProgram: (name) => (programs.includes(name) ? `/usr/bin/${name}` : undefined),
  sysctl: (name) => settings[name],
})
const UBUNTU = machine(['apt-get', 'bwrap'], { 'kernel.apparmor_restrict_unprivileged_userns': '1' })

it("gives the command of the machine's package manager", () => {
  expect(notInstalled(UBUNTU).command).toBe('sudo apt-get update && sudo apt-get install -y bubblewrap')
  expect(notInstalled(machine(['dnf', 'yum'], {}, true)).command).toBe('dnf install -y bubblewrap')
  expect(notInstalled(machine([])).command).toBeUndefined()
  expect(diagnose('bwrap: Unknown option --bind-fd', machine(['dnf'])).command).toBe(
    'sudo dnf upgrade -y bubblewrap',
  )
})

it.each([
  'bwrap: setting up uid map: Permission denied',
  'bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted',
])('cures "%s" on Ubuntu with the shipped AppArmor profile', (stderr) => {
  const { code, command } = diagnose(stderr, UBUNTU)
  const [print, install] = command!.split(' | ')
  const shipped = readFileSync(new URL('../../../../infra/apparmor/paddock-bwrap', import.meta.url), 'utf8')
  expect(code).toBe('sandbox_apparmor')
  expect(execFileSync('sh', ['-c', print], { encoding: 'utf8' })).toBe(shipped.replace(/^#.*\n/gm, ''))
  expect(install).toBe(
    'sudo tee /etc/apparmor.d/paddock-bwrap && sudo apparmor_parser -r /etc/apparmor.d/paddock-bwrap',
  )
})

it('tells namespaces that are off from a container that refuses them, and from other faults', () => {
  const refused = 'bwrap: No permissions to create new namespace, likely because the kernel does not allow it'
  const off = diagnose(refused, machine([], { 'kernel.unprivileged_userns_clone': '0' }))
  expect(off.code).toBe('sandbox_namespaces_off')
  expect(off.command).toContain('kernel.unprivileged_userns_clone=1')
  expect(diagnose(refused, machine([])).code).toBe('sandbox_namespaces_refused')
  expect(diagnose("bwrap: Can't mkdir /x: Read-only file system", UBUNTU).code).toBe('sandbox_failed')
})
