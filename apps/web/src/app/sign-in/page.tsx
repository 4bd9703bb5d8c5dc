export { SignInScreen as default } from '@/features/accounts/ui'
