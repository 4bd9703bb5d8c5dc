export { joinTeam, spendInvitation } from './accept-invitation'
export { type Halt, haltOf, requireNoAdminHalt } from './halt'
export { OPEN_INVITATION } from './invitations'
export { pruneTeamsJob } from './jobs'
export { lockTeam } from './lock-team'
export { invitationRouter, membersRouter } from './members-router'
export {
  type AccessView,
  type AccessViewer,
  type Teammate,
  accessViewer,
  adminsOf,
  describePerson,
  findMember,
  findPerson,
  notYours,
  peopleOf,
} from './people'
export { teamsRouter } from './router'
export { releaseRole } from './release-role'
export type { TeamPolicy } from './team-view'
export { tokensRouter } from './tokens-router'
