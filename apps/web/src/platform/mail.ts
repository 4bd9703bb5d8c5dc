import type { Config } from './config'

const TIMEOUT_MS = 10_000

export interface Mail {
  to: string
  subject: string
  /** Plain text only, so that nothing a user wrote can become markup. */
  text: string
}

export function canMail({ settings }: Config): boolean {
  return settings.PADDOCK_SMTP_URL !== undefined
}

/** Rejects with the mail server's own reason. Never call it inside a transaction. */
export async function sendMail({ settings, publicUrl }: Config, { to, subject, text }: Mail): Promise<void> {
  const { default: nodemailer } = await import('nodemailer')
  const url = new URL(settings.PADDOCK_SMTP_URL ?? '')
  // With a URL, nodemailer takes its other options from the query.
  for (const option of ['connectionTimeout', 'greetingTimeout', 'socketTimeout']) {
    if (!url.searchParams.has(option)) url.searchParams.set(option, String(TIMEOUT_MS))
  }
  await nodemailer.createTransport(url.href).sendMail({
    from: settings.PADDOCK_MAIL_FROM ?? {
      name: 'Paddock',
      address: `paddock@${new URL(publicUrl).hostname}`,
    },
    to: { name: '', address: to },
    subject,
    text,
  })
}
