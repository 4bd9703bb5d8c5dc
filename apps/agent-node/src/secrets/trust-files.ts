import { existsSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { rootCertificates } from 'node:tls'
import { SUPPORT_DIR } from '../sandbox/places'
import { writeIfChanged } from '../sandbox/support-files'
import type { Authority } from './authority'

/** Debian and Arch, Fedora, openSUSE, Alpine. */
const SYSTEM_BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/ssl/cert.pem',
]

/** Each of these replaces a program's whole list. Only Node's adds to it. */
const BUNDLE_VARIABLES = [
  'SSL_CERT_FILE',
  'CURL_CA_BUNDLE',
  'GIT_SSL_CAINFO',
  'REQUESTS_CA_BUNDLE',
  'PIP_CERT',
  'CARGO_HTTP_CAINFO',
]

/** Certificates alone, since a PEM file may hold a private key as well. */
async function certificatesIn(file: string | undefined): Promise<string[]> {
  const content = file ? await readFile(file, 'utf8').catch(() => '') : ''
  return content.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? []
}

/** Writes the lists of authorities into the support folder, and returns the variables that name them. */
export async function writeTrustFiles(
  support: string,
  authority: Authority,
): Promise<Record<string, string>> {
  const system = await certificatesIn(SYSTEM_BUNDLES.find((file) => existsSync(file)))
  const extra = [authority.certificate, ...(await certificatesIn(process.env.NODE_EXTRA_CA_CERTS))]
  const all = [...extra, ...(system.length > 0 ? system : rootCertificates)]
  // By serial, so that a renewal leaves the files of running sandboxes alone.
  const folder = `trust/${authority.serial}`
  await writeIfChanged(join(support, folder, 'extra.pem'), `${extra.join('\n')}\n`)
  await writeIfChanged(join(support, folder, 'all.pem'), `${all.join('\n')}\n`)
  return {
    ...Object.fromEntries(BUNDLE_VARIABLES.map((name) => [name, `${SUPPORT_DIR}/${folder}/all.pem`])),
    NODE_EXTRA_CA_CERTS: `${SUPPORT_DIR}/${folder}/extra.pem`,
  }
}
