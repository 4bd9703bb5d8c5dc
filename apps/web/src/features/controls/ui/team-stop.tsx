import { useQuery } from '@tanstack/react-query'
import { OctagonX } from 'lucide-react'
import type { ReactNode } from 'react'
import { trpc } from '@/client/api'
import { useCan } from '@/client/signed-in'
import { Status } from '@/ui/status'
import { Ago } from '@/ui/time'
import { EmergencyStop } from './emergency-stop'

const TEAM = { kind: 'team' } as const

export function TeamStop(): ReactNode {
  const team = useQuery(trpc.teams.current.queryOptions()).data
  if (!team) return null
  return (
    <div className="flex flex-wrap items-center justify-between gap-3 card p-4">
      <Status tone={team.halt ? 'bad' : 'good'}>
        {team.halt ? 'The team is stopped' : 'No stop is set'}
      </Status>
      <EmergencyStop target={TEAM} halt={team.halt} />
    </div>
  )
}

export function TeamStopBanner(): ReactNode {
  const halt = useQuery(trpc.teams.current.queryOptions()).data?.halt
  const can = useCan()
  if (!halt) return null
  return (
    <div
      role="alert"
      className="flex flex-wrap items-center gap-x-2.5 gap-y-2 border-b border-bad/25 bg-bad-soft px-4 py-2"
    >
      <OctagonX aria-hidden className="size-4 shrink-0 text-bad" />
      <p className="min-w-0 flex-1 basis-64 wrap-anywhere">
        <strong className="font-semibold">Every agent in the team is stopped.</strong> {halt.by} set an
        emergency stop <Ago at={halt.at} />
        {halt.reason && ` (${halt.reason})`}.{!can('team.manage') && ' An admin can lift it.'}
      </p>
      <EmergencyStop small target={TEAM} halt={halt} />
    </div>
  )
}
