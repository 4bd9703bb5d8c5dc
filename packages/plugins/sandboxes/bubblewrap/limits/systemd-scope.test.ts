import { makeTree } from '@paddock/plugin-kit/conformance/sandbox-rig'
import { expect, it } from 'vitest'
import { requireLimit, scopeLauncher } from './systemd-scope'

it("asks the user's own systemd, or the system's for root, for only the limits that are set", () => {
  const words = (uid: number) => scopeLauncher({ cpus: 1.5, memory: 1024 }, uid).command.join(' ')
  expect(words(1000)).toMatch(/^systemd-run --user --scope .*=CPUQuota=150% .*=MemoryMax=1024 /)
  expect(words(0)).toMatch(/^systemd-run --system --scope /)
  expect(words(0)).not.toContain('TasksMax')
})

it("believes a limit only when the kernel's file holds it, out of the sandbox's reach", () => {
  const folder = makeTree({ 'cpu.max': '50000 100000\n', 'pids.max': 'max\n' })
  const scope = { folder, version: 2 as const, options: ['nsdelegate'] }
  expect(() => requireLimit(scope, 'cpus', 0.5)).not.toThrow()
  expect(() => requireLimit(scope, 'processes', 64)).toThrow('pids controller')
  expect(() => requireLimit(scope, 'memory', 1024)).toThrow('memory controller')
  expect(() => requireLimit({ ...scope, options: [] }, 'cpus', 0.5)).toThrow('nsdelegate')
})
