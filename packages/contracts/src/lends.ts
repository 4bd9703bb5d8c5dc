import { z } from 'zod'

export const TOOLCHAIN_NAMES = ['nvm', 'rustup', 'pyenv', 'mise'] as const
export const toolchainNameSchema = z.enum(TOOLCHAIN_NAMES)
export type ToolchainName = z.infer<typeof toolchainNameSchema>

export const portSchema = z.int().min(1).max(65_535)

/** What a machine offers to agents. It is set on that machine; the server only gets a copy to show. */
export const lendsSchema = z.object({
  folders: z.array(z.object({ path: z.string(), readOnly: z.boolean() })).default([]),
  /** Ports on the machine's own loopback address. */
  ports: z.array(portSchema).default([]),
  /** Plain strings, so that a server can show a toolchain which only a newer node knows. */
  toolchains: z.array(z.string()).default([]),
  /** Private network addresses. Never loopback, link-local or a cloud's metadata service. */
  lan: z.boolean().default(false),
})
export type Lends = z.infer<typeof lendsSchema>
