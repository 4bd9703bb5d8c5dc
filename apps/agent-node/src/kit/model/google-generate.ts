import { type JsonObject, objectOf, objectsOf } from '@paddock/plugin-kit/wire/json'
import { type Reply, type ScriptFormat, TOKENS } from './script-format'

function partsOf({ thinking, text = [], call }: Reply): object[] {
  return [
    ...(thinking ? [{ text: thinking, thought: true }] : []),
    ...text.map((piece) => ({ text: piece })),
    ...(call
      ? [{ functionCall: { name: call.tool.name, args: call.input }, thoughtSignature: 'c2NyaXB0ZWQ=' }]
      : []),
  ]
}

function responseOf(parts: object[], isLast: boolean, id: string, model: string): JsonObject {
  const usageMetadata = {
    promptTokenCount: TOKENS.input,
    candidatesTokenCount: TOKENS.output,
    totalTokenCount: TOKENS.input + TOKENS.output,
  }
  const candidate = { index: 0, content: { role: 'model', parts }, ...(isLast && { finishReason: 'STOP' }) }
  return { candidates: [candidate], usageMetadata, modelVersion: model, responseId: id }
}

export const googleGenerate: ScriptFormat = {
  hear: (body, path) => ({
    system: JSON.stringify(body.systemInstruction ?? ''),
    prompt: JSON.stringify([body.systemInstruction, body.contents]),
    tools: objectsOf(body.tools)
      .flatMap(({ functionDeclarations }) => objectsOf(functionDeclarations))
      .map((tool) => ({
        name: String(tool.name),
        schema: objectOf(tool.parametersJsonSchema ?? tool.parameters),
      })),
    stream: path.includes(':streamGenerateContent'),
  }),
  whole: (reply, id, model) => responseOf(partsOf(reply), true, id, model),
  events: (reply, id, model) =>
    partsOf(reply).map((part, index, all) => responseOf([part], index === all.length - 1, id, model)),
}
