import { expect, it } from 'vitest'
import { createCipher } from './cipher'

const cipher = createCipher('a'.repeat(32))
const other = createCipher('b'.repeat(32))

it('opens a value only with its own key and context, and only untouched', () => {
  const sealed = cipher.seal('sk-clé', 'here')
  expect(cipher.open(sealed, 'here')).toBe('sk-clé')
  expect(cipher.seal('sk-clé', 'here')).not.toBe(sealed)
  expect(() => cipher.open(sealed, 'elsewhere')).toThrow('authenticate')
  expect(() => other.open(sealed, 'here')).toThrow('authenticate')
  expect(() => cipher.open(sealed.slice(0, -4), 'here')).toThrow('authenticate')
})

it('verifies only its own signature of that text in that context', () => {
  const signature = cipher.sign('text', 'here')
  expect(cipher.verify(signature, 'text', 'here')).toBe(true)
  const forgeries = [
    cipher.verify(signature, 'texts', 'here'),
    cipher.verify(signature, 'text', 'there'),
    other.verify(signature, 'text', 'here'),
    cipher.verify('', 'text', 'here'),
  ]
  expect(forgeries).toEqual([false, false, false, false])
})
