/** Next compiles these by itself, with no restart. */
const SCREENS = /^apps\/web\/src\/(?:app|client|ui|features\/[^/]+\/ui)\//

/** For each part of the build, the files that it is made from. */
const SOURCES = {
  client: /^packages\/db\/prisma\/schema\//,
  cli: /^(?:apps\/cli|packages)\//,
  node: /^(?:apps\/agent-node|packages)\//,
  server: /^(?:apps\/web|packages)\//,
  harness: /^(?:apps\/harness|packages\/contracts)\//,
  package: /^(?:apps\/(?!web\/)|packages\/)/,
}

/** The parts to build again now that these files have changed. @param {string[]} changed */
export function staleParts(changed) {
  const paths = changed.filter((path) => !SCREENS.test(path))
  const touchesAll = paths.some((path) => !/^(?:apps|packages)\//.test(path))
  return Object.entries(SOURCES)
    .filter(([, sources]) => touchesAll || paths.some((path) => sources.test(path)))
    .map(([part]) => part)
}
