import NextAuth from 'next-auth'

type Handler = (request: Request, context: unknown) => Promise<Response>

/** The options exist only once the server has started, so they are read for each request. */
const handle: Handler = (request, context) =>
  (NextAuth(globalThis.paddockAuthOptions(request.headers)) as Handler)(request, context)

export { handle as GET, handle as POST }
