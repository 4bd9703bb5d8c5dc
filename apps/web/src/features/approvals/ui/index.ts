'use client'

export { ApprovalCard } from './approval-card'
export { ApprovalsScreen } from './approvals-screen'
export { InboxApproval } from './inbox-approval'
export { StandingRules } from './standing-rules'
