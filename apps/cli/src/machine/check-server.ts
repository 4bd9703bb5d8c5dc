import { messageOf } from '@paddock/contracts/errors'
import { VERSION } from '@paddock/contracts/version'
import { identityText } from '../account/print-identity'
import { serverAt } from '../api/client'
import { knownTarget } from '../api/credentials'
import type { Target } from '../api/request'
import type { Finding } from './finding'

async function checkReach(url: string): Promise<Finding> {
  try {
    const { needsOwner } = await serverAt({ url }).api.setup.status.query()
    if (!needsOwner) return { check: 'server', status: 'ok', detail: `${url} answers.` }
    const cure = 'Open the link that it printed when it started.'
    return { check: 'server', status: 'todo', detail: `${url} has no owner yet.`, cure }
  } catch (error) {
    return { check: 'server', status: 'fail', detail: messageOf(error) }
  }
}

function checkVersion(version: string): Finding {
  if (version === VERSION) return { check: 'version', status: 'ok', detail: `${VERSION}, as on the server.` }
  const detail = `This is ${VERSION}, and the server is ${version}.`
  return { check: 'version', status: 'warn', detail, cure: 'Upgrade the older of the two.' }
}

async function checkSignIn(target: Target): Promise<Finding[]> {
  const me = await serverAt(target).api.account.me.query()
  return [{ check: 'sign-in', status: 'ok', detail: identityText(me) }, checkVersion(me.server.version)]
}

/** The CLI's server, and the node's if that is another. */
export async function checkServers(nodeUrl: string | undefined): Promise<Finding[]> {
  const findings: Finding[] = []
  try {
    const { url, token } = await knownTarget()
    for (const each of new Set([url, nodeUrl])) if (each) findings.push(await checkReach(each))
    if (!url || !token) {
      const command = `paddock login ${url ?? nodeUrl ?? 'URL'}`
      const cure = 'To manage agents from here:'
      findings.push({ check: 'sign-in', status: 'todo', detail: 'Not signed in.', cure, command })
    } else if (findings[0]?.status !== 'fail') {
      findings.push(...(await checkSignIn({ url, token })))
    }
  } catch (error) {
    findings.push({ check: 'sign-in', status: 'fail', detail: messageOf(error) })
  }
  return findings
}
