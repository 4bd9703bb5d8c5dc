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
        hint="Left empty, each model has its own price."
      />
    </div>
  )
}
