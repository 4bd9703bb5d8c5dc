import { createHooks } from '../plugin-hooks'

export default { id: 'paddock', server: async () => createHooks(process.env) }
