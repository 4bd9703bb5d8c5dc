// Puts ACP in front of a harness that serves only chat completions. It runs in the sandbox: shim SETTINGS_FILE.
import { readFileSync } from 'node:fs'
import { type ShimSettings, serve } from './serve'

const settings = JSON.parse(readFileSync(process.argv[2] ?? '', 'utf8')) as ShimSettings
void serve(settings).then(() => process.exit(0))
