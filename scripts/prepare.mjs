// npm runs this after an install in the checkout, before it packs, and when it installs from a git URL.
import { makeReady } from './setup/make-ready.mjs'

await makeReady()
