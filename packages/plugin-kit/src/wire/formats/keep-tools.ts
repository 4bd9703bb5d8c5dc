import type { CallPolicy } from '../../provider'
import { isObject, type JsonObject, objectOf, objectsOf, omitFields } from '../json'

type ToolTest = (tool: JsonObject) => boolean

/** Passes the tools that the harness runs itself and, where the policy allows them, the provider's own. */
export function toolTest(policy: CallPolicy, isClientTool: ToolTest): ToolTest {
  return (tool) => {
    if (isClientTool(tool)) return true
    // Some of a provider's tools, such as an advisor, call a second model.
    const model = tool.model ?? objectOf(tool.parameters).model
    return policy.providerTools && (model === undefined || policy.models.some((name) => name === model))
  }
}

/** Drops the tools that fail the test, and any choice of them, which the API would refuse. */
export function keepTools(body: JsonObject, passes: ToolTest): JsonObject {
  const tools = objectsOf(body.tools).filter(passes)
  if (tools.length === 0) return omitFields(body, ['tools', 'tool_choice', 'parallel_tool_calls'])
  return { ...body, tools, tool_choice: mendChoice(body.tool_choice, tools) }
}

function mendChoice(choice: unknown, tools: JsonObject[]): unknown {
  if (!isObject(choice) || ['auto', 'any', 'none'].some((type) => type === choice.type)) return choice
  if (choice.type !== 'allowed_tools') return isOffered(choice, tools) ? choice : undefined

  // Chat Completions nests the list, and Responses does not.
  const nested = isObject(choice.allowed_tools) ? choice.allowed_tools : undefined
  const allowed = objectsOf((nested ?? choice).tools).filter((entry) => isOffered(entry, tools))
  if (allowed.length === 0) return 'none'
  return nested ? { ...choice, allowed_tools: { ...nested, tools: allowed } } : { ...choice, tools: allowed }
}

function isOffered(choice: JsonObject, tools: JsonObject[]): boolean {
  if (choice.type === 'tool') return tools.some((tool) => tool.name === choice.name)
  return choice.type === 'function' || tools.some((tool) => tool.type === choice.type)
}
