import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { program } from '../ship/programs';
import { folderWith } from './cli';

/** The paths of a new self-signed certificate for these names, and of its key. */
export async function selfSigned(names = 'DNS:localhost,IP:127.0.0.1') {
  const folder = folderWith();
  const [certificate, key] = [join(folder, 'server.crt'), join(folder, 'server.key')];
  const request = [
    'req',
    '-x509',
    '-newkey',
    'rsa:2048',
    '-nodes',
    '-days',
    '1',
    '-subj',
    `/CN=${folder.slice(-6)}`,
  ];
  const extensions = ['-addext', `subjectAltName=${names}`, '-addext', 'basicConstraints=critical,CA:FALSE'];
  execFileSync(
    await program('openssl', 3, 'openssl=3'),
    [...request, ...extensions, '-config', '/dev/null', '-out', certificate, '-keyout', key],
    { stdio: 'pipe' },
  );
  return { certificate, key };
}
