export { SecretsScreen as default } from '@/features/secrets/ui'
