export type * from './generated/client'
export { Prisma } from './generated/client'
