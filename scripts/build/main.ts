import { BUNDLE_NAMES, buildBundle } from './bundles'

const asked = process.argv.slice(2)
await Promise.all(BUNDLE_NAMES.filter((name) => asked.length === 0 || asked.includes(name)).map(buildBundle))
