// The server compiles against these types, so they lead to nothing else of the node's.
import type { CheckRun, SignInRun } from '@paddock/contracts/harness'
import type { OutsideHarness } from '@paddock/contracts/outside-harness'

export interface HarnessOrder {
  name: string
  outside?: OutsideHarness
}

/** What the server may ask about a harness. Both jobs outlast the call that starts them. */
export interface HarnessCalls {
  /** Returns once the node's report shows it as installed, or as being installed. */
  install: (order: HarnessOrder) => Promise<void>
  check: (order: HarnessOrder) => Promise<void>
  lastCheck: (name: string) => CheckRun | null
  /** For an emergency stop: ends every install, and any check. */
  stopAll: () => void
  /** Ends a check whose harness is no longer allowed its needs. */
  recheckNeeds: () => Promise<void>
  close: () => Promise<void>
}

export type AccountAction = 'sign-in' | 'sign-out'

/** Harnesses' own sign-ins, each in its agent's home. What they print is kept in memory only. */
export interface SignIns {
  /** Ends any earlier one of this agent's. */
  start: (agentId: string, action: AccountAction) => Promise<void>
  read: (agentId: string) => SignInRun | null
  answer: (agentId: string, line: string) => void
  cancel: (agentId: string) => Promise<void>
  close: () => Promise<void>
}
