import { expect, it } from 'vitest'
import { locateCgroup } from './cgroup-files'

const UNIFIED = '35 24 0:30 / /sys/fs/cgroup rw,nosuid shared:9 - cgroup2 cgroup2 rw,nsdelegate\n'
const CONTAINER = `40 36 0:35 /docker/abc /sys/fs/cgroup/cpuset rw - cgroup cgroup rw,cpuset
41 36 0:36 /docker/abc /sys/fs/cgroup/cpu,cpuacct rw master:3 - cgroup cgroup rw,cpu,cpuacct
`

it('finds a v2 cgroup', () => {
  expect(locateCgroup('memory', '0::/user.slice/a:b.scope\n', UNIFIED)).toEqual({
    folder: '/sys/fs/cgroup/user.slice/a:b.scope',
    version: 2,
    options: ['rw', 'nsdelegate'],
  })
})

it('prefers the v1 hierarchy that has the controller, of which only a part may be mounted', () => {
  const memberships = '3:cpuset:/docker/abc\n2:cpu,cpuacct:/docker/abc/node\n0::/\n'
  expect(locateCgroup('cpus', memberships, UNIFIED + CONTAINER)).toMatchObject({
    folder: '/sys/fs/cgroup/cpu,cpuacct/node',
    version: 1,
  })
})

it('finds none outside what is mounted', () => {
  expect(locateCgroup('cpus', '2:cpu,cpuacct:/other\n', CONTAINER)).toBeUndefined()
  expect(locateCgroup('memory', '0::/\n', CONTAINER)).toBeUndefined()
})
