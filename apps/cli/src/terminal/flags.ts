/** The flags that every command takes. Set once, before the command runs. */
export const flags = { json: false, yes: false, verbose: false }
