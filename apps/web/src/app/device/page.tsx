export { DeviceScreen as default } from '@/features/accounts/ui'
