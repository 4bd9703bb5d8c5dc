import type { Settings } from '../settings'
import { editTool } from './edit'
import { planTool } from './plan'
import { readTool } from './read'
import { runTool } from './run'
import { searchTool } from './search'
import type { Tool } from './tool'
import { writeTool } from './write'

export function ownTools(cwd: string, { toolTimeoutMs, ripgrep }: Settings): Tool[] {
  return [
    runTool(cwd, toolTimeoutMs),
    readTool(cwd),
    writeTool(cwd),
    editTool(cwd),
    searchTool(cwd, ripgrep, toolTimeoutMs),
    planTool,
  ]
}
