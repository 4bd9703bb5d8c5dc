import { type Command, Option } from 'commander'
import { printBanner } from '../launch/banner'
import type { UpFlags } from '../launch/run-up'
import { stopOnSignal, whenAborted } from '../launch/stop-signal'
import type { ServerFlags } from '../launch/with-server'
import { makeHome, setting } from '../machine/home'
import { existingFolder, hostName, portNumber, repeated, wholeNumber } from '../terminal/arguments'

function withServerFlags(command: Command): Command {
  return command
    .option('--port <number>', 'the port to listen on; 0 picks a free one', wholeNumber(0, 65_535), 7420)
    .option('--host <address>', 'the address to listen on; 0.0.0.0 for all', hostName, '127.0.0.1')
    .addOption(new Option('--dev', 'compile the dashboard as it changes').hideHelp())
}

async function runServer(options: ServerFlags): Promise<void> {
  const { signal } = stopOnSignal()
  const { withServer } = await import('../launch/with-server')
  // Servers on PostgreSQL may share a home, and with it the secret key and the blobs.
  const exclusive = !setting('DATABASE_URL')
  await withServer({ ...options, home: await makeHome(), signal, holdReady: false, exclusive }, (server) => {
    printBanner(server)
    return whenAborted(signal)
  })
}

export function addCommands(program: Command): void {
  withServerFlags(program.command('up'))
    .description("Run the server and this machine's node, in the foreground.")
    .option('--lend <dir>', 'let agents work in this folder; repeatable', repeated(existingFolder))
    .option('--lend-port <number>', 'let agents reach this local port; repeatable', repeated(portNumber))
    .action(async (options: UpFlags) => (await import('../launch/run-up')).runUp(options))

  withServerFlags(program.command('server'))
    .description('Run the server alone, in the foreground.')
    .action(runServer)
}
