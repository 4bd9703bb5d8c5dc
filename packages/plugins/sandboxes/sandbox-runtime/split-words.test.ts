import { quote } from '@anthropic-ai/sandbox-runtime/dist/utils/shell-quote.js'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { splitWords } from './split-words'

it('gives back any words that the library quoted', () => {
  const word = fc.string({ unit: fc.constantFrom('a', '=', "'", '"', ' ', '\n', '\\', '$', 'é') })
  fc.assert(
    fc.property(fc.array(word), (words) => {
      expect(splitWords(quote(words))).toEqual(words)
    }),
    { seed: 1, numRuns: 500 },
  )
})
