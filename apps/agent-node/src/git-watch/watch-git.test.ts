import { execFileSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { missing } from '../../../../e2e/support/programs'
import { commitAll, makeMachine, stubHome } from '../sandbox/test-support/machine'
import { watchGit } from './watch-git'

const SETTINGS = `git() { command git -c user.name=a -c user.email=a@example.com -c protocol.file.allow=always "$@"; }`

/** `turn` runs a script in the lent repository `code`, and returns the changes that the warning names. */
async function lendRepository(setUp = ':', spec = (at) => ({ folder: at('code') }) as object) {
  const { agent, at, folders, root } = makeMachine({ 'code/a': '', 'more/a': '', 'private/a': '' })
  commitAll(at('code'))
  const shell = (script: string) =>
    execFileSync('sh', ['-ec', `${SETTINGS}\n${script}`], {
      cwd: at('code'),
      env: { NODE_ENV: 'test', PATH: process.env.PATH },
      stdio: 'pipe',
    })
  shell(setUp)
  stubHome(at('more'))
  const { plan } = await agent(spec(at), { folders: folders('.') })
  async function warning(script: string | (() => void)) {
    const after = await watchGit(plan)
    if (typeof script === 'string') shell(script)
    else script()
    return (await after())?.replaceAll(`${root}/`, '')
  }
  const turn = async (script: string) => (await warning(script))?.split('\n').slice(1)
  return { turn, warning, at, plan }
}

describe.skipIf(missing('git'))('watchGit', () => {
  it('says nothing of ordinary work', async () => {
    const { turn } = await lendRepository('echo one > .git/hooks/pre-push; git config core.pager less')
    const script = `
      git remote add origin https://example.com/a.git; git config branch.main.remote origin
      git config user.name Someone; git config alias.co checkout; git config pager.log false
      git config core.fsmonitor true; git config pull.rebase true
      git commit -qm second --allow-empty; git init -q fresh; git clone -q . copy; git worktree add -q tree
      git submodule -q add "$PWD/copy" vendor/lib; git gc -q
      printf '[user]\\nname = b\\n' > included; git config include.path ../included
      rm .git/hooks/pre-push; echo one > .git/hooks/pre-push`
    expect(await turn(script)).toBeUndefined()
  })

  it('names a hook that is added, changed, made executable or removed, each once', async () => {
    const { turn } = await lendRepository()
    const hook = 'the hook code/.git/hooks/pre-commit.'
    expect(await turn('echo a > .git/hooks/pre-commit')).toEqual([`Added ${hook}`])
    expect(await turn('echo b > .git/hooks/pre-commit')).toEqual([`Changed ${hook}`])
    expect(await turn('chmod +x .git/hooks/pre-commit')).toEqual([`Changed ${hook}`])
    expect(await turn(':')).toBeUndefined()
    expect(await turn('rm .git/hooks/pre-commit')).toEqual([`Removed ${hook}`])
  })

  it('names each setting that runs a program, without its value', async () => {
    const { turn } = await lendRepository()
    const plain = `core.fsmonitor core.sshcommand core.pager core.editor core.askpass sequence.editor pager.log
      filter.x.clean filter.x.process diff.external diff.x.textconv merge.x.driver mergetool.x.cmd gpg.ssh.program
      credential.helper credential.https://example.com.helper remote.origin.uploadpack hook.x.command`
    const settings = [
      ...plain.split(/\s+/).map((key) => [key, './run']),
      ['alias.a', '!run'],
      ['alias.b', '-c core.pager=run log'],
      ['submodule.x.update', '!run'],
      ['remote.x.url', 'ext::run'],
    ]
    for (const [key, value] of settings) {
      expect(await turn(`git config ${key} '${value}'`)).toEqual([`Added ${key} in code/.git/config.`])
    }
    expect(await turn('git config core.pager other')).toEqual(['Changed core.pager in code/.git/config.'])
  })

  it('watches the folder that core.hooksPath names, and what a hook links to', async () => {
    const { turn } = await lendRepository(
      'mkdir -p .husky/_; git config core.hooksPath .husky/_; ln -s ../../a .git/hooks/post-merge',
    )
    expect(await turn('echo a > .husky/pre-commit; echo a > .husky/_/h; echo changed > a')).toEqual([
      'Changed the hook code/.git/hooks/post-merge.',
      'Added the hook code/.husky/_/h.',
      'Added the hook code/.husky/pre-commit.',
    ])
  })

  it('follows includes, even in a circle, and reads the config of worktrees', async () => {
    const { turn } =
      await lendRepository(`git worktree add -q ../private/tree; git config extensions.worktreeConfig true
      git config includeIf.onbranch:x.path ../included`)
    const script = `git -C ../private/tree config --worktree core.editor run
      printf '[core]\\npager = run\\n[include]\\npath = included\\n' > included`
    expect(await turn(script)).toEqual([
      'Added core.editor in code/.git/worktrees/tree/config.worktree.',
      'Added core.pager in code/included.',
    ])
  })

  it('covers new, nested and bare repositories, deep submodules and other lent paths', async () => {
    const { turn } = await lendRepository(
      'git clone -q . ../private/lib; git submodule -q add "$PWD/../private/lib" 1/2/3/4/lib',
      (at) => ({
        folder: at('code'),
        files: { write: [at('more')] },
      }),
    )
    const script = `git init -q x/y/z; git init -q --bare ../more/bare
      for repository in x/y/z ../more/bare 1/2/3/4/lib; do git -C $repository config core.pager run; done
      git config --file ../more/.gitconfig core.pager run`
    expect(await turn(script)).toEqual(
      [
        'code/.git/modules/1/2/3/4/lib/config',
        'code/x/y/z/.git/config',
        'more/.gitconfig',
        'more/bare/config',
      ].map((file) => `Added core.pager in ${file}.`),
    )
    expect(await turn('rm -rf x')).toBeUndefined()
    expect(await turn('echo "gitdir: /elsewhere" > 1/2/3/4/lib/.git')).toEqual([
      'Added the pointer code/1/2/3/4/lib/.git, which leads out of the lent folders.',
    ])
  })

  it('follows a .git that has become a pointer, and a commondir', async () => {
    const { turn } = await lendRepository('mkdir -p node_modules')
    const moved = 'mv .git node_modules/g; echo "gitdir: node_modules/g" > .git; git config core.pager run'
    expect(await turn(moved)).toEqual(['Added core.pager in code/node_modules/g/config.'])
    const shared = 'cp -r node_modules/g node_modules/h; echo ../h > node_modules/g/commondir'
    expect(await turn(shared)).toContain('Added core.pager in code/node_modules/h/config.')
  })

  it('reads nothing outside, and names the way that leads there', async () => {
    const { turn } = await lendRepository(`printf '[alias]\\nprivate = !run\\n' > ../private/config`)
    const script =
      'git config include.path ../../private/config; rm -r .git/hooks; ln -s ../../private .git/hooks'
    expect(await turn(script)).toEqual([
      'Added the hooks folder code/.git/hooks, which leads out of the lent folders.',
      'Added the include of ../../private/config in code/.git/config, which leads out of the lent folders.',
    ])
    expect(await turn(`echo 'more = !run' >> ../private/config; touch ../private/pre-commit`)).toBeUndefined()
  })

  it('is not held up by a pipe, a loop of links or a huge file', async () => {
    const { turn } = await lendRepository()
    const script =
      'cd .git; mkfifo hooks/pipe; ln -s loop hooks/loop; touch "hooks/a\nb"; truncate -s 2M config'
    expect(await turn(script)).toEqual([
      'Added code/.git/config, which cannot be checked.',
      'Added the hook code/.git/hooks/a?b.',
      'Added the hook code/.git/hooks/loop.',
      'Added the hook code/.git/hooks/pipe.',
    ])
  })

  it('does not look into PADDOCK_HOME inside a lent folder', async () => {
    const { turn } = await lendRepository(':', (at) => ({ folder: at('.') }))
    expect(
      await turn('git init -q ../.paddock/a; git -C ../.paddock/a config core.pager run'),
    ).toBeUndefined()
  })

  it('says so when there is too much to check', async () => {
    const { warning } = await lendRepository()
    const text = await warning('for n in $(seq 40); do truncate -s 1M .git/hooks/$n; done')
    expect(text).toMatch(/And \d+ more\.\n.*could not all be checked/)
  })

  it("leaves the agent's own folder alone, and watches a hooks folder that is lent by itself", async () => {
    const { warning, plan, at } = await lendRepository(':', (at) => ({
      files: { write: [at('code/.git/hooks')] },
    }))
    expect(
      await warning(`git init -q '${plan.folder}'; git -C '${plan.folder}' config core.pager run`),
    ).toBeUndefined()
    expect(await warning(() => writeFileSync(at('code/.git/hooks/pre-push'), ''))).toContain('Added the hook')
  })
})
