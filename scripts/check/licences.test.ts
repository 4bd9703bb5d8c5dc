import { expect, it } from 'vitest'
import lock from '../../package-lock.json' with { type: 'json' }

it('installs nothing under the GPL, the LGPL or the AGPL, and nothing without a licence', () => {
  const refused = Object.entries<{ license?: string; link?: boolean }>(lock.packages)
    .filter(([path, { link }]) => path.includes('node_modules/') && !link)
    .filter(([, { license }]) => !license || license.includes('GPL'))
  expect(refused.map(([path]) => path)).toEqual([])
})
