'use client'

export { InviteScreen } from './invite-screen'
export { NoTeamScreen } from './no-team-screen'
export { TeamScreen } from './team-screen'
export { TeamSwitcher } from './team-switcher'
export { Ownership, ShareButton, isUsable } from './sharing'
