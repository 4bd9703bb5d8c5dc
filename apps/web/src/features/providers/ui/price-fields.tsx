import { PaddockError } from '@paddock/contracts/errors'
import type { ReactNode } from 'react'
import { TextField } from '@/client/form'

export function PriceFields(): ReactNode {
  return (
    <div className="grid grid-cols-2 gap-4">
      <TextField
        name="priceIn"
        label="Input price"
        placeholder="Optional"
        hint="US dollars per million tokens."
      />
      <TextField
        name="priceOut"
        label="Output price"
        placeholder="Optional"
        hint="Without prices, no spend is shown."
      />
    </div>
  )
}

/** Null for an empty field. A comma is refused, since it could mean decimals or thousands. */
export function readPrice(path: 'priceIn' | 'priceOut', text: string): number | null {
  const digits = text.trim().replace(/^\$\s*/, '')
  if (digits === '') return null
  if (/^(?:\d+\.?\d*|\.\d+)$/.test(digits)) return Number(digits)
  const message = 'Enter a number with a dot for decimals, such as 2.50.'
  throw new PaddockError('invalid', message, { issues: [{ path, message }] })
}
