import { setMaxListeners } from 'node:events';
import { formatDuration } from '$lib/domain/format';
import type { OwnerEnding } from '$lib/protocol/dispatches';
import type { Work } from '$lib/protocol/own-agents';
import type { Build } from './build';
import { carryOut, type Bench } from './carry-out';
import type { Version } from './versions';

interface Held {
  stop: AbortController;
  build: Build | undefined;
  ended: Promise<void>;
}

/** Text from the server or an agent must not steer the terminal. */
export function say(text: string): void {
  console.log(text.replace(/(?![\n\t])\p{Cc}/gu, ' '));
}

function outcomeOf(ending: OwnerEnding): string {
  if (ending.kind === 'errored') return ending.error;
  if (ending.kind === 'cancelled') return 'stopped';
  if (ending.crash) return `crashed\n${ending.crash}`;
  if (ending.stopped) return 'out of time';
  const how = ending.exitCode === 0 ? 'answered' : `exited with code ${ending.exitCode}`;
  return `${how} after ${formatDuration(ending.durationMs)}`;
}

/** The runs that this copy holds. One is let go only when the server says so, so it is never started twice. */
export class HeldRuns {
  readonly #held = new Set<string>();
  readonly #leaving = new AbortController();
  readonly #running = new Map<string, Held>();

  constructor(
    private readonly bench: Bench,
    private readonly onEnd: () => void,
  ) {
    // Each run under way listens.
    setMaxListeners(0, this.#leaving.signal);
  }

  get ids(): string[] {
    return [...this.#held];
  }

  /** One for each run that is under way. */
  get builds(): (Build | undefined)[] {
    return [...this.#running.values()].map(({ build }) => build);
  }

  start(work: Work, version: Version | undefined): void {
    if (this.#held.has(work.id)) return;
    const name = `${version?.agent.key ?? 'an unknown agent'} on ${work.task.key}`;
    const stop = new AbortController();
    say(`${name}: started`);
    const ended = carryOut(this.bench, work, version, {
      cancelled: stop.signal,
      leaving: this.#leaving.signal,
    })
      .then(outcomeOf, (error: Error) => (stop.signal.aborted ? 'stopped' : `not reported. ${error.message}`))
      .then((outcome) => {
        say(`${name}: ${outcome}`);
        this.#running.delete(work.id);
        this.onEnd();
      });
    this.#held.add(work.id);
    this.#running.set(work.id, { stop, build: version?.build, ended });
  }

  letGo(id: string): void {
    this.#held.delete(id);
    this.#running.get(id)?.stop.abort(new Error('The run was cancelled.'));
  }

  async stopAll(): Promise<void> {
    const running = [...this.#running.values()];
    const reason = new Error('crossrun dev is stopping.');
    for (const stop of [this.#leaving, ...running.map((held) => held.stop)]) stop.abort(reason);
    await Promise.all(running.map(({ ended }) => ended));
  }
}
