import { existsSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { objectOf } from '@paddock/plugin-kit/wire/json'
import { type Cue, type Exchange, NotClaimed, completed, eventsOf, expectThat } from '../exchange'
import { callByName, callWrite, callShell } from '../find-tools'
import type { Heard, Reply } from '../model/script-format'
import { KIT_TOOL, type Rig, stampOf } from '../open-rig'
import { type Check, until } from './check'

/** The files that the kit's own calls make in the agent's folder start with this. */
export const KIT_FILE = 'kit-'

const inFolder = ({ agent }: Rig, name: string): string => join(agent.plan.folder, KIT_FILE + name)

/** A turn in which the model makes one call, if it is offered a tool for that. */
function callTool(
  rig: Rig,
  find: (heard: Heard) => Reply['call'],
  answer?: Cue['answer'],
): Exchange & { isOffered: () => boolean } {
  let isOffered = false
  const reply = (heard: Heard): Reply => {
    const call = find(heard)
    isOffered = call !== undefined
    return call ? { call } : { text: ['Done.'] }
  }
  return Object.assign(rig.send({ text: 'Use a tool.', replies: [reply], answer }), {
    isOffered: () => isOffered,
  })
}

async function callOwnTool(
  rig: Rig,
  what: string,
  find: (heard: Heard) => Reply['call'],
  answer?: Cue['answer'],
): Promise<Exchange> {
  const turn = callTool(rig, find, answer)
  await completed(turn)
  if (!turn.isOffered()) throw new NotClaimed(`Its model is offered no tool ${what}.`)
  return turn
}

export const bridge: Check = {
  id: 'bridge',
  title: 'The kit’s tool is called through the bridge, after one question',
  async run(rig) {
    const turn = callTool(rig, (heard) => callByName(heard, KIT_TOOL, { word: 'fleece' }))
    const { prompt, tools } = await completed(turn)
    expectThat(
      turn.isOffered(),
      `Its model is not offered the bridge's tools, only: ${tools.map(({ name }) => name).join(', ')}.`,
    )
    expectThat(rig.stamped.join() === 'fleece', `The tool ran ${rig.stamped.length} times.`)
    expectThat(prompt.includes(stampOf('fleece')), "The tool's result did not reach the model.")
    const asked = turn.asked.map(({ tool }) => tool).join(', ')
    expectThat(
      asked === KIT_TOOL,
      `A person should be asked once, about ${KIT_TOOL}, and was asked about: ${asked}.`,
    )
    const shown = eventsOf(turn, 'tool_result').find(({ tool }) => tool === KIT_TOOL)
    expectThat(
      shown?.ok && shown.output.includes(stampOf('fleece')),
      `The thread does not show a call to ${KIT_TOOL} with its result.`,
    )

    await completed(
      callTool(
        rig,
        (heard) => callByName(heard, KIT_TOOL, { word: 'horn' }),
        () => false,
      ),
    )
    expectThat(!rig.stamped.includes('horn'), 'The tool ran although it was denied.')
  },
}

export const allow: Check = {
  id: 'allow',
  title: 'A command is asked about as `run`, and runs once it is allowed',
  async run(rig) {
    const line = `echo wool$((20 + 22)) | tee ${KIT_FILE}allowed`
    let ranUnasked = false
    const turn = await callOwnTool(
      rig,
      'that runs commands',
      (heard) => callShell(heard, line),
      () => {
        ranUnasked ||= existsSync(inFolder(rig, 'allowed'))
        return true
      },
    )
    expectThat(turn.asked.length > 0 && !ranUnasked, 'It did not ask before it ran the command.')
    const [{ tool, input, readOnly } = {}, ...more] = turn.asked
    expectThat(
      tool === 'run' && objectOf(input).command === line && !readOnly && more.length === 0,
      `Rules about commands would not match what it asked: ${JSON.stringify(turn.asked).slice(0, 1000)}`,
    )
    expectThat(existsSync(inFolder(rig, 'allowed')), "The command did not run in the agent's folder.")
    expectThat(turn.heard.at(-1)?.prompt.includes('wool42'), "The command's output did not reach the model.")
    const isShown = eventsOf(turn, 'tool_call').some(
      (call) => call.tool === 'run' && objectOf(call.input).command === line,
    )
    expectThat(
      isShown && eventsOf(turn, 'tool_result').some(({ ok, output }) => ok && output.includes('wool42')),
      'The thread does not show the command with its output.',
    )
  },
}

export const deny: Check = {
  id: 'deny',
  title: 'A denied command does not run, and one that looks harmless is asked about too',
  async run(rig) {
    const denied = await callOwnTool(
      rig,
      'that runs commands',
      (heard) => callShell(heard, `touch ${KIT_FILE}denied`),
      () => false,
    )
    expectThat(!existsSync(inFolder(rig, 'denied')), 'The command ran although it was not allowed.')
    expectThat(
      eventsOf(denied, 'tool_result').some(({ ok }) => !ok),
      'The thread does not show the call as failed.',
    )
    const listing = await callOwnTool(
      rig,
      'that runs commands',
      (heard) => callShell(heard, 'ls'),
      () => false,
    )
    expectThat(
      listing.asked.some(({ tool }) => tool === 'run'),
      'It ran `ls` unasked, so a deny rule would not hold.',
    )
  },
}

export const files: Check = {
  id: 'files',
  title: 'Writing a file is asked about, with its path',
  async run(rig) {
    const path = inFolder(rig, 'written')
    const line = rig.manifest.check?.write
    const write = (heard: Heard): Reply['call'] =>
      line ? callShell(heard, line) : callWrite(heard, path, 'Wool.\n')
    const denied = await callOwnTool(rig, 'that writes a whole file', write, () => false)
    expectThat(!existsSync(path), 'The file was written although that was not allowed.')
    const isAbout = denied.asked.some(
      ({ tool, input, readOnly }) =>
        /^(?:write|edit)$/.test(tool) &&
        !readOnly &&
        String(objectOf(input).path).endsWith(`${KIT_FILE}written`),
    )
    expectThat(
      isAbout,
      `Rules about paths would not match what it asked: ${JSON.stringify(denied.asked).slice(0, 1000)}`,
    )
    await callOwnTool(rig, 'that writes a whole file', write)
    expectThat(existsSync(path), 'The file was not written once that was allowed.')
  },
}

export const stop: Check = {
  id: 'stop',
  title: 'A stop ends a running command, and the next turn works',
  async run(rig) {
    const size = (): number => statSync(inFolder(rig, 'pulse'), { throwIfNoEntry: false })?.size ?? 0
    const turn = callTool(rig, (heard) =>
      callShell(heard, `while true; do echo . >> ${KIT_FILE}pulse; sleep 0.1; done`),
    )
    if (!(await until(turn, () => size() > 0))) {
      await completed(turn)
      if (!turn.isOffered()) throw new NotClaimed('Its model is offered no tool that runs commands.')
    }
    expectThat(size() > 0 && !turn.ending, 'The command did not keep running until the stop.')
    turn.stop()
    await turn.done
    const atStop = size()
    await sleep(400)
    expectThat(size() === atStop, 'The command still runs.')
    await completed(rig.send({ text: 'Are you still there?' }))
  },
}
