import { describeRealHarnesses } from '../support/real-harness'

describeRealHarnesses('claude', 'codex', 'opencode', 'gemini')
