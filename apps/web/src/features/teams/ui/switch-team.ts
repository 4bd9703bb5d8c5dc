import { changeOwnAccess } from '@/client/access-change'
import { api } from '@/client/api'

export function switchTeam(id: string): Promise<void> {
  return changeOwnAccess(async () => {
    await api.teams.switch.mutate({ team: id })
    return { to: '/' }
  })
}
