import type { Command } from 'commander'
import { connect } from '../api/client'
import { secretAnswer } from '../terminal/answers'
import { note, printResult } from '../terminal/output'

const CODE = 'code from your authenticator app, or a recovery code'
const WHITE_ON_BLACK = '\u001b[97;40m'
const PLAIN = '\u001b[0m'

/** In its own colours, since a light theme would otherwise show it inverted. */
async function drawQrCode(uri: string): Promise<void> {
  const { renderUnicodeCompact } = await import('uqr')
  const lines = renderUnicodeCompact(uri, { border: 2 }).split('\n')
  process.stderr.write(lines.map((line) => `${WHITE_ON_BLACK}${line}${PLAIN}\n`).join(''))
}

function printCodes({ recoveryCodes }: { recoveryCodes: string[] }): void {
  note('Keep these recovery codes somewhere safe. Each signs you in once, and they are not shown again.')
  printResult({ twoFactor: true, recoveryCodes }, recoveryCodes.join('\n'))
}

async function turnOn(): Promise<void> {
  const { twoFactor } = (await connect()).api.account
  const { secret, uri } = await twoFactor.begin.mutate({ password: await secretAnswer('password') })
  if (process.stderr.isTTY) await drawQrCode(uri)
  note(`Add Paddock to your authenticator app. Its key is ${secret}`)
  const confirmed = await twoFactor.confirm.mutate({ code: await secretAnswer('code that the app shows') })
  note('Two-factor sign-in is on.')
  printCodes(confirmed)
}

async function turnOff(): Promise<void> {
  const { api } = await connect()
  await api.account.twoFactor.turnOff.mutate({ code: await secretAnswer(CODE) })
  printResult({ twoFactor: false }, 'Two-factor sign-in is off.')
}

async function renewCodes(): Promise<void> {
  const { api } = await connect()
  printCodes(await api.account.twoFactor.renewCodes.mutate({ code: await secretAnswer(CODE) }))
}

export function addCommands(program: Command): void {
  const twoFactor = program.command('two-factor').description('Ask for a code as well as your password.')
  twoFactor
    .command('on')
    .summary('Set up an authenticator app.')
    .description(
      'Set up an authenticator app, and print recovery codes. It asks for your password, shows a QR code and ' +
        'its key, then asks for a code. With no terminal, each answer is a line of stdin.',
    )
    .action(turnOn)
  twoFactor.command('off').description('Turn it off. Takes a code, from a prompt or stdin.').action(turnOff)
  twoFactor
    .command('codes')
    .description('Replace your recovery codes. Takes a code, from a prompt or stdin.')
    .action(renewCodes)
}
