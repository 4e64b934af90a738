import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Role, Stack } from '../rig/stack';

/** The entries two folders down, as far as they stay to be read. */
function grandchildren(folder: string) {
  return readdirSync(folder).flatMap((child) => {
    try {
      return readdirSync(join(folder, child)).map((name) => join(folder, child, name));
    } catch {
      return [];
    }
  });
}

/** Also those in the folders of its killed predecessors. */
export const workspacesOf = ({ dataDir }: Role) =>
  grandchildren(join(dataDir, 'workspaces')).filter((path) => /\/\d+(\.[^/]*)?$/.test(path));

function commandOf(pid: string) {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, 'utf8');
  } catch {
    return '';
  }
}

/** While the workers and `crossrun dev` still run, so that their own stop has tidied nothing. */
export function checkLeftovers({ workers, home, agentMark }: Stack) {
  const devHomes = join(home, 'dev', 'dev');
  const ofDev = readdirSync(devHomes).flatMap((name) => grandchildren(join(devHomes, name)));
  const folders = [...workers.flatMap(workspacesOf), ...ofDev.filter((path) => /\/run-[^/]+$/.test(path))];
  const processes = readdirSync('/proc').filter(
    (pid) => /^\d+$/.test(pid) && commandOf(pid).includes(agentMark),
  );
  return [
    ...folders.map((path) => `The workspace ${path} is left`),
    ...processes.map((pid) => `An agent's process ${pid} is left`),
  ];
}
