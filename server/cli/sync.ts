import { rmSync } from 'node:fs';
import { plural } from '$lib/domain/text';
import { findConnection } from '$lib/sdk/connection';
import { Courier } from '$lib/sdk/tracking/courier';
import { adoptFolders, parcelsIn, spoolRoot } from '$lib/sdk/tracking/spool';
import { EXIT } from './failure';
import { print, type JsonOption } from './print';

export async function sync(options: JsonOption): Promise<void> {
  const to = findConnection();
  const courier = new Courier(to, console.error);
  let [sent, refused] = [0, 0];
  for (const folder of adoptFolders(spoolRoot(), to, { anyToken: true })) {
    for (const name of parcelsIn(folder)) {
      if (await courier.deliver({ folder, name })) sent++;
      else refused++;
    }
    rmSync(folder, { recursive: true, force: true });
  }
  if (refused > 0) process.exitCode = EXIT.refused;
  print(options, { sent, refused }, sent > 0 ? `Sent ${plural(sent, 'report')}.` : 'Nothing was sent.');
}
