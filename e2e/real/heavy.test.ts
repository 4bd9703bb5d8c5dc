import { describeRealHarnesses } from '../support/real-harness'

describeRealHarnesses('deepseek', 'openclaw')
