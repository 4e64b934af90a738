// A training script. It tells its parent how many points the server has acknowledged.
import { setTimeout as sleep } from 'node:timers/promises';
import { startRun } from 'crossrun';

const run = startRun({ experiment: 'SDK' });
let [count, going] = [0, true];
const tell = (acknowledged) => process.send({ runId: run.id, acknowledged });
process.on('SIGTERM', () => (going = false)).on('disconnect', () => process.exit());
tell(0);

while (going) {
  for (const end = count + 50; count < end; count++) run.log({ value: count }, count);
  if (await run.flush()) tell(count);
  await sleep(200);
}
if (await run.finish()) tell(count);
process.disconnect();
