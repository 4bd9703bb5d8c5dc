// Serves ACP on top of DeepSeek Harness's own plugins. It runs in the sandbox: deepseek-acp LAUNCH_FILE.
import { readFileSync } from 'node:fs'
import type { HarnessLaunch } from '@paddock/plugin-kit/harness'
import { Agent, setGlobalDispatcher } from 'undici'
import { serve } from '../server/serve'

// It fetches only its own two doors. By default `fetch` gives up after five minutes, and a person may take longer.
setGlobalDispatcher(new Agent({ headersTimeout: 0, bodyTimeout: 0 }))

const launch = JSON.parse(readFileSync(process.argv[2] ?? '', 'utf8')) as HarnessLaunch
void serve(launch).then(() => process.exit(0))
