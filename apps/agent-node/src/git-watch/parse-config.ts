/** As `git config --list` prints it. A key with no `=` has the value "true". */
export type Setting = [key: string, value: string]

/** A section's header, a name with its raw value, or the rest of a line that is a comment or a broken header. */
const TOKEN =
  /\[([a-z\d.-]*)(?:[ \t\r]+"((?:[^"\\\n]|\\[^\n])*)")?\]|([a-z][a-z\d-]*)[ \t]*(?:=((?:[^\\"#;\n]|\\[^]|"(?:[^"\\\n]|\\[^])*")*))?|[#;[][^\n]*/gi

const MAX_PREFIX = 300
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', b: '\b', '\n': '' }

function unquote(raw: string): string {
  return raw
    .replace(/^(?:[ \t\r]|\\\n|"")+/, '')
    .trimEnd()
    .replaceAll(/\\([^])|"/g, (_all, escaped?: string) => (escaped ? (ESCAPES[escaped] ?? escaped) : ''))
}

/** Git is written in C, where a text ends at its first NUL. */
const beforeNul = (text: string): string => text.split('\0', 1)[0] ?? ''

/** A header is repeated in each of its keys, so a huge one would multiply the file's size. */
function shorten(prefix: string): string {
  return prefix.length > MAX_PREFIX ? `${prefix.slice(0, MAX_PREFIX)}….` : prefix
}

/** Reads git's config syntax. What git would refuse is passed over, since git then runs nothing at all. */
export function parseConfig(text: string): Setting[] {
  const settings: Setting[] = []
  let prefix = ''
  for (const [, section, subsection, name, raw] of text.replaceAll('\r\n', '\n').matchAll(TOKEN)) {
    if (section !== undefined) {
      const middle = subsection === undefined ? '' : `${subsection.replaceAll(/\\([^])/g, '$1')}.`
      prefix = shorten(`${section.toLowerCase()}.${middle}`)
    } else if (name !== undefined) {
      settings.push([
        beforeNul(prefix + name.toLowerCase()),
        raw === undefined ? 'true' : beforeNul(unquote(raw)),
      ])
    }
  }
  return settings
}
