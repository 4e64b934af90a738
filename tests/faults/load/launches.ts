import { isRefusal, Refusal } from '$lib/domain/refusal';
import { insist } from '../rig/patience';
import type { Random } from '../rig/random';
import type { Stack } from '../rig/stack';

/** What agent.sh can be told to do. A task's key starts with its plan. */
const PLANS = ['pass', 'pass', 'pass', 'write', 'linger', 'second', 'fail', 'crash'];

export function rightOutcome(task: string, attempt: number) {
  const [plan] = task.split('-');
  if (plan === 'crash') return 'errored';
  return plan === 'fail' || (plan === 'second' && attempt === 1) ? 'failed' : 'passed';
}

export interface Launch {
  runs: number;
  agent?: 'sandboxed' | 'own';
  plans?: string[];
  concurrency?: number;
}

/** Launches experiments, and remembers what the server has acknowledged of them. */
export class Launches {
  /** Each experiment's number of runs. */
  readonly totals = new Map<string, number>();
  readonly deleted = new Set<string>();
  /** Runs and experiments. */
  readonly askedToCancel = new Set<string>();
  readonly cancelledRuns = new Set<string>();
  onLaunch = (_id: string) => {};
  #count = 0;

  constructor(
    private readonly stack: Stack,
    private readonly random: Random,
  ) {}

  async launch({ runs, agent = 'sandboxed', plans = PLANS, concurrency }: Launch) {
    const { stack, random } = this;
    const name = `Launch ${++this.#count}`;
    const tasks = Array.from({ length: runs }, (_, index) => {
      const [plan, tenths] = [random.pick(plans), random.int(1, 8)];
      return { key: `${plan}-${tenths}-${index}`, prompt: `${plan} 0.${tenths}\n` };
    });
    const check = random.int(1, 8) === 1 ? { command: 'grep -q right' } : { contains: 'right' };
    const document = {
      name,
      idempotencyKey: name,
      tasks,
      agents: [agent === 'own' ? agent : { key: agent, command: stack.agentCommand }],
      rubric: [{ key: 'right', ...check }],
      attempts: random.int(1, 2),
      concurrency: concurrency ?? random.int(4, 16),
      timeoutSeconds: 900,
    };
    const { id } = await insist(() =>
      stack.api('POST /experiments', document).catch((error: unknown) => {
        // Just after a fault, no worker or `crossrun dev` may have been heard from yet.
        throw isRefusal(error) && error.code === 'invalid'
          ? new Refusal('unavailable', JSON.stringify(error))
          : error;
      }),
    );
    this.totals.set(id, runs);
    this.onLaunch(id);
    return id;
  }
}
