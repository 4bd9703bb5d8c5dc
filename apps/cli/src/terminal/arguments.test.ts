import { expect, test } from 'vitest'
import { dollars, hostName, portNumber, serverUrl } from './arguments'

test.each(['', '0', '65536', '1.5', '1e3', '0x50', '-1', 'http'])('%j is not a port', (text) => {
  expect(() => portNumber(text)).toThrow('from 1 to 65535')
})

test.each(['', '-1', '0,25', '$3', 'NaN'])('%j is not a price', (text) => {
  expect(() => dollars(text)).toThrow('US dollars')
})

test('any page of a server names the server', () => {
  expect(serverUrl(' HTTPS://Paddock.Example.com:8443/agents?x=1 ')).toBe('https://paddock.example.com:8443')
  expect(() => serverUrl('localhost:7420')).toThrow('whole URL')
})

test('an empty host is refused, and not taken as every address', () => {
  expect(() => hostName(' ')).toThrow('Name an address')
  expect(hostName('[::1]')).toBe('::1')
})
