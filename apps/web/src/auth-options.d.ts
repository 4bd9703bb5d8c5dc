import type { NextAuthOptions } from 'next-auth'

declare global {
  /** The one thing that the server hands to Next. It keeps the database out of Next's bundle. */
  var paddockAuthOptions: (headers: Headers) => NextAuthOptions
}
