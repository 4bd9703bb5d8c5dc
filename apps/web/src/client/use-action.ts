import { type UseMutationResult, useMutation } from '@tanstack/react-query'
import { toast } from '@/ui/toast'
import { failureOf } from './failure'

/** For a button that acts at once, and has no form in which to say that it failed. */
export function useAction<Input = void>(
  act: (input: Input) => Promise<unknown>,
): UseMutationResult<unknown, Error, Input> {
  return useMutation({ mutationFn: act, onError: (error) => toast(failureOf(error).message) })
}
