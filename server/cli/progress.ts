import { settledCount } from '$lib/domain/tally';
import type { Experiment } from '$lib/protocol/experiments';

const BAR_WIDTH = 24;
const PLAIN_LINE_EVERY_MS = 5000;
const CLEAR_LINE = '\r\x1b[K';

export function describe(experiment: Experiment): string {
  const { total, counts, paused, capped } = experiment;
  const { passed, failed, errored, cancelled } = counts;
  const parts = Object.entries({
    passed,
    failed,
    errored,
    cancelled,
    running: counts.running + counts.judging,
  })
    .filter(([, count]) => count > 0)
    .map(([status, count]) => `${count} ${status}`);
  return [
    `${settledCount(experiment)} of ${total} settled`,
    ...parts,
    ...(paused ? ['paused'] : []),
    ...(capped ? ['at its spend cap'] : []),
  ].join(', ');
}

function bar(done: number, total: number): string {
  const filled = Math.floor((BAR_WIDTH * done) / Math.max(1, total));
  return '█'.repeat(filled).padEnd(BAR_WIDTH, '░');
}

/** One line that redraws on a terminal; elsewhere, a plain line now and then. */
export class Progress {
  private readonly isLive: boolean;
  private latest = '';
  private nextLine?: NodeJS.Timeout;

  constructor(private readonly out: NodeJS.WriteStream) {
    this.isLive = out.isTTY && process.env.TERM !== 'dumb';
  }

  show(experiment: Experiment): void {
    this.count(settledCount(experiment), experiment.total, describe(experiment));
  }

  count(done: number, total: number, words: string): void {
    const text = this.isLive ? `${bar(done, total)} ${words}` : words;
    if (text === this.latest) return;
    this.latest = text;
    if (this.isLive) return this.draw();
    this.nextLine ??= setTimeout(() => {
      this.nextLine = undefined;
      this.say(this.latest);
    }, PLAIN_LINE_EVERY_MS);
  }

  /** Prints a line that stays, above the bar. */
  say(text: string): void {
    this.out.write(`${this.isLive ? CLEAR_LINE : ''}${text}\n`);
    if (this.isLive) this.draw();
  }

  sayConnection(connected: boolean): void {
    this.say(connected ? 'Connected again.' : 'The connection to Crossrun is lost. Waiting for it.');
  }

  end(): void {
    clearTimeout(this.nextLine);
    this.latest = '';
    if (this.isLive) this.draw();
  }

  private draw(): void {
    // A line that wraps could not be drawn over.
    this.out.write(CLEAR_LINE + this.latest.slice(0, (this.out.columns || 80) - 1));
  }
}
