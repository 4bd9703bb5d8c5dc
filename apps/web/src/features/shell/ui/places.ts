import {
  Blocks,
  Bot,
  ChartColumn,
  House,
  KeyRound,
  LockKeyhole,
  type LucideIcon,
  MessageSquare,
  ScrollText,
  Server,
  ShieldCheck,
  Users,
  Wallet,
} from 'lucide-react'
import type { Permission } from '@/client/views'

export interface Place {
  title: string
  href: string
  icon: LucideIcon
  needs: Permission
  /** Another page that counts as being here. */
  also?: string
}

/** In the groups of the navigation. */
export const PLACES: Place[][] = [
  [
    { title: 'Home', href: '/', icon: House, needs: 'team.read' },
    { title: 'Threads', href: '/threads', icon: MessageSquare, needs: 'agent.read', also: '/new/thread' },
    { title: 'Approvals', href: '/approvals', icon: ShieldCheck, needs: 'agent.read' },
  ],
  [
    { title: 'Agents', href: '/agents', icon: Bot, needs: 'agent.read', also: '/new/agent' },
    { title: 'Harnesses', href: '/harnesses', icon: Blocks, needs: 'harness.read' },
    { title: 'Nodes', href: '/nodes', icon: Server, needs: 'node.read' },
    { title: 'Providers', href: '/providers', icon: KeyRound, needs: 'provider.read' },
    { title: 'Secrets', href: '/secrets', icon: LockKeyhole, needs: 'secret.read' },
  ],
  [
    { title: 'Usage', href: '/usage', icon: ChartColumn, needs: 'usage.read' },
    { title: 'Budgets', href: '/budgets', icon: Wallet, needs: 'usage.read' },
  ],
  [
    { title: 'Team', href: '/team', icon: Users, needs: 'team.read' },
    { title: 'Audit log', href: '/audit', icon: ScrollText, needs: 'audit.read' },
  ],
]
