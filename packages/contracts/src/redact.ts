/** Paddock's own tokens, and the password in a URL. Provider keys never reach code that logs. */
export function redact(text: string): string {
  return text
    .replaceAll(/\b(pdk_[a-z]+_)[\w-]{20,}/g, '$1[redacted]')
    .replaceAll(/(:\/\/[^\s:/@"]{0,200}:)[^\s/@"]{1,500}@/g, '$1[redacted]@')
}
