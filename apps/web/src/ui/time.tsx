import { type ReactNode, useEffect, useState } from 'react'
import { formatSpan } from './format'

export function useNow(everyMs: number): number {
  const [now, setNow] = useState(Date.now)
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), everyMs)
    return () => clearInterval(timer)
  }, [everyMs])
  return now
}

function Time({ at, children }: { at: Date; children: ReactNode }): ReactNode {
  return (
    <time dateTime={at.toISOString()} title={at.toLocaleString()} className="whitespace-nowrap tabular-nums">
      {children}
    </time>
  )
}

export function Ago({ at }: { at: string | number }): ReactNode {
  const date = new Date(at)
  const age = useNow(20_000) - date.getTime()
  return <Time at={date}>{age < 60_000 ? 'just now' : `${formatSpan(age)} ago`}</Time>
}

export function TimeLeft({ until }: { until: string }): ReactNode {
  const date = new Date(until)
  return <Time at={date}>{formatSpan(date.getTime() - useNow(1000))}</Time>
}

export function Timestamp({ at }: { at: string }): ReactNode {
  const date = new Date(at)
  return <Time at={date}>{date.toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'medium' })}</Time>
}
