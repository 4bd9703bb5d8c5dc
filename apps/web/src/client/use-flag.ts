import { usePathname, useSearchParams } from 'next/navigation'

/** A switch that lives in the address, such as `?add`, so that other screens can link to it. */
export function useFlag(name: string): [boolean, (on: boolean) => void] {
  const path = usePathname()
  return [useSearchParams().has(name), (on) => history.replaceState(null, '', on ? `${path}?${name}` : path)]
}
