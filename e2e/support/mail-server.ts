import { once } from 'node:events'
import type { AddressInfo } from 'node:net'
import { buffer } from 'node:stream/consumers'
import PostalMime, { type Email } from 'postal-mime'
import { SMTPServer } from 'smtp-server'
import { waitFor } from './wait'

/** A real SMTP server that wants a password, keeps what it is sent, and refuses mail for `refused.example`. */
export async function startMailServer() {
  const received: (Email & { recipients: string[] })[] = []
  const server = new SMTPServer({
    disabledCommands: ['STARTTLS'],
    allowInsecureAuth: true,
    disableReverseLookup: true,
    onAuth: ({ username, password }, _session, done) =>
      password === 'p@ss word' ? done(null, { user: username }) : done(new Error('Wrong password')),
    onRcptTo: ({ address }, _session, done) =>
      done(address.endsWith('@refused.example') ? new Error('No such mailbox') : null),
    onData(stream, { envelope }, done) {
      const recipients = envelope.rcptTo.map(({ address }) => address)
      void buffer(stream)
        .then((raw) => PostalMime.parse(raw))
        .then((mail) => received.push({ ...mail, recipients }))
        .then(() => done())
    },
  })
  const socket = server.listen(0, '127.0.0.1')
  await once(socket, 'listening')
  return {
    env: {
      PADDOCK_SMTP_URL: `smtp://paddock:p%40ss%20word@127.0.0.1:${(socket.address() as AddressInfo).port}`,
    },
    received,
    /** Waits for a mail to this address whose subject matches. */
    mailTo: (address: string, subject: RegExp) =>
      waitFor(`mail to ${address}`, () =>
        received.findLast((mail) => mail.recipients.includes(address) && subject.test(mail.subject ?? '')),
      ),
    stop: () => server.close(),
  }
}
