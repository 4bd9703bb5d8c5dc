import { type Env, type Launched, launch } from '../../support/processes'
import { OWNER } from '../../support/stack'
import { shellEnv } from './checkout'

export const OWNER_ENV = { PADDOCK_OWNER_EMAIL: OWNER.email, PADDOCK_OWNER_PASSWORD: OWNER.password }

/** Long enough for an install and a build on a busy machine. */
const READY_MS = 420_000

/** Programs that run until `stopAll`. */
export function createRunning() {
  const launched: Launched[] = []
  function start(cwd: string, [command, ...args]: string[], env: Env) {
    launched.push(launch(command!, args, { cwd, env: shellEnv(env) }))
    return launched.at(-1)!
  }
  return {
    start,
    /** Starts a command that ends in `paddock up --json`, and waits until it is ready. */
    async up(...args: Parameters<typeof start>) {
      const process = start(...args)
      const [line] = await process.waitForOutput(/^\{"url".*$/m, READY_MS)
      return { process, ...(JSON.parse(line) as { url: string; setupUrl: string | null }) }
    },
    stopAll: () => Promise.all(launched.map((process) => process.stop())),
  }
}

/** What a browser gets for the sign-in page, each file that it names, and next-auth's route. */
export async function visitDashboard(url: string) {
  const page = await fetch(`${url}/sign-in`)
  const files = new Set((await page.text()).match(/\/_next\/static\/[^"\\]+/g))
  const statuses = await Promise.all([...files].map(async (file) => (await fetch(url + file)).status))
  const providers = await (await fetch(`${url}/api/auth/providers`)).json()
  return { page: page.status, files: [...new Set(statuses)], signIn: Object.keys(providers) }
}

export const WHOLE_DASHBOARD = { page: 200, files: [200], signIn: ['credentials'] }
