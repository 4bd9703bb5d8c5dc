import { type Caps, PERIODS } from '@paddock/contracts/budget'
import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { trpc } from '@/client/api'
import { Loaded } from '@/client/loaded'
import { paths } from '@/client/paths'
import { useCan } from '@/client/signed-in'
import { ButtonLink } from '@/ui/button'
import { formatDollars } from '@/ui/format'
import { Page, Section } from '@/ui/page'
import { BudgetRow } from './budget-row'
import type { Budget } from './cap-warnings'
import { EditCaps } from './edit-caps'

const capsOf = ({ day, month }: Budget): Record<keyof Caps, number | null> => ({
  day: day.cap,
  month: month.cap,
})

export function BudgetsScreen(): ReactNode {
  const query = useQuery(trpc.budgets.list.queryOptions())
  return (
    <Page
      title="Budgets"
      about="A model call must fit the caps of its agent, its sender and the team. Days and months are UTC’s."
    >
      <Loaded query={query}>
        {({ budgets, memberDefault }) => {
          const ofKind = (kind: Budget['kind']): Budget[] => budgets.filter((budget) => budget.kind === kind)
          const [team] = ofKind('team')
          return (
            <>
              {team && <TeamBudget team={team} />}
              <MemberBudgets members={ofKind('member')} byDefault={memberDefault} />
              <AgentBudgets agents={ofKind('agent')} />
            </>
          )
        }}
      </Loaded>
    </Page>
  )
}

function TeamBudget({ team }: { team: Budget }): ReactNode {
  return (
    <Section title="Team">
      <ul aria-label="Team" className="card">
        <BudgetRow
          budget={team}
          note="Everyone together"
          action={<EditCaps title="The team’s caps" whose="team" caps={capsOf(team)} />}
        />
      </ul>
    </Section>
  )
}

function describeCaps(caps: Caps): string {
  const amounts = PERIODS.flatMap((period) => {
    const cap = caps[period]
    return cap === undefined ? [] : `${formatDollars(cap)} a ${period}`
  })
  return amounts.join(' and ') || 'no cap'
}

function MemberBudgets({ members, byDefault }: { members: Budget[]; byDefault: Caps }): ReactNode {
  const { day, month } = byDefault
  const seesAll = useCan()('team.oversee')
  return (
    <Section
      title={seesAll ? 'Members' : 'You'}
      about={seesAll ? `The default for each is ${describeCaps(byDefault)}.` : 'An admin sets your caps.'}
      actions={
        <EditCaps
          verb="Edit the default"
          title="The default for members"
          whose="members"
          caps={{ day, month }}
        />
      }
    >
      <ul aria-label="Members" className="divide-y card">
        {members.map((member) => (
          <BudgetRow
            key={member.email}
            budget={member}
            note={`${member.email}${member.custom ? ' · own caps' : ''}`}
            action={
              <EditCaps
                title={`${member.name}’s caps`}
                whose={{ member: member.email ?? '' }}
                caps={capsOf(member)}
                byDefault={!member.custom}
              />
            }
          />
        ))}
      </ul>
    </Section>
  )
}

function AgentBudgets({ agents }: { agents: Budget[] }): ReactNode {
  const known = useQuery(trpc.agents.list.queryOptions()).data ?? []
  const mayEdit = ({ name }: Budget): boolean =>
    known.some((agent) => agent.name === name && agent.access.rights.includes('configure'))
  return (
    <Section title="Agents" about="An agent’s caps are in its settings.">
      {agents.length === 0 ? (
        <p className="card px-4 py-3 text-muted">No agent that you can see has a cap of its own.</p>
      ) : (
        <ul aria-label="Agents" className="divide-y card">
          {agents.map((agent) => (
            <BudgetRow
              key={agent.name}
              budget={agent}
              action={
                mayEdit(agent) && (
                  <ButtonLink small href={paths.agent(agent.name, 'settings')}>
                    Settings
                  </ButtonLink>
                )
              }
            />
          ))}
        </ul>
      )}
    </Section>
  )
}
