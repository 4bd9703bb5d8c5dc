import { EFFORTS } from '@paddock/contracts/model'
import type { Command } from 'commander'
import { oneOf } from '../terminal/arguments'

export interface ModelFlags {
  model?: string
  effort?: string
}

const SPECS = 'default'

export function addModelOptions(command: Command): Command {
  return command
    .option('--model <name>', `the thread's model from now on; "${SPECS}" is the spec's`)
    .option(
      '--effort <level>',
      `how hard it thinks from now on: ${EFFORTS.join(', ')} or ${SPECS}`,
      oneOf([...EFFORTS, SPECS]),
    )
}

export function modelChoiceOf({ model, effort }: ModelFlags): {
  model?: string | null
  effort?: string | null
} {
  return {
    model: model?.trim().toLowerCase() === SPECS ? null : model,
    effort: effort === SPECS ? null : effort,
  }
}
