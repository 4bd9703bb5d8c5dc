// Loaded by OpenClaw's gateway, as a plugin of its own.
import { registerPlugin } from '../gateway-plugin'
import { OWN_NAME } from '../settings'

export default { id: OWN_NAME, name: 'Paddock', register: registerPlugin }
