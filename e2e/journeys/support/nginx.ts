import { execFileSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { launch } from '../../support/processes'
import { findProgram } from '../../support/programs'

/** A real nginx that ends TLS for `host`, with a certificate of its own making, and passes everything on. */
export async function startNginx(
  folder: string,
  { host, port, upstream }: { host: string; port: number; upstream: string },
) {
  const certificate = `req -x509 -newkey rsa:2048 -nodes -days 1 -keyout key.pem -out cert.pem -subj /CN=${host}`
  execFileSync(findProgram('openssl')!, certificate.split(' '), { cwd: folder, stdio: 'pipe' })
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (kind) => `${kind}_temp_path ${kind};`,
  )
  writeFileSync(
    join(folder, 'nginx.conf'),
    `daemon off;
    master_process off;
    pid nginx.pid;
    error_log stderr notice;
    events {}
    http {
      access_log off;
      ${temporary.join('\n')}
      map $http_upgrade $connection_upgrade { default upgrade; '' close; }
      server {
        listen 127.0.0.1:${port} ssl;
        ssl_certificate cert.pem;
        ssl_certificate_key key.pem;
        location / {
          proxy_pass ${upstream};
          proxy_http_version 1.1;
          proxy_set_header Host $host;
          proxy_set_header X-Forwarded-For $remote_addr;
          proxy_set_header X-Forwarded-Proto $scheme;
          proxy_set_header Upgrade $http_upgrade;
          proxy_set_header Connection $connection_upgrade;
        }
      }
    }`,
  )
  const nginx = launch(findProgram('nginx')!, ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr'])
  // Logged after it has begun to listen.
  await nginx.waitForOutput(/event method/)
  return nginx
}
