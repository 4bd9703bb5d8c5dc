/** The command line itself is wrong, in a way that only the command can tell. Exit code 2. */
export class UsageError extends Error {}
