import { useSearchParams } from 'next/navigation'
import { useState } from 'react'
import { setParams } from '@/ui/set-params'

/**
 * One parameter of the address; empty when it is absent. The router tells of a change some time after it is made,
 * and a control would jump back meanwhile. This has the new value in the very next render.
 */
export function useParam(name: string): [string, (value: string) => void] {
  const inAddress = useSearchParams().get(name) ?? ''
  const [state, setState] = useState({ inAddress, value: inAddress })
  if (state.inAddress !== inAddress) setState({ inAddress, value: inAddress })

  function set(value: string): void {
    setState({ inAddress, value })
    setParams({ [name]: value })
  }
  return [state.value, set]
}
