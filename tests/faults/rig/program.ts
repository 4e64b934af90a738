import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const MOST_TRIES = 12;

export interface ProgramOptions {
  name: string;
  command: string[];
  /** Asked at each start. */
  env(): Promise<Record<string, string>> | Record<string, string>;
  cwd?: string;
  log: string;
  /** What it prints once it serves. Without it, its first message says so. */
  readyText?: string;
  onMessage?(message: never): void;
}

/** A Node program that faults may kill or freeze, and that must never end by itself. */
export class Program {
  isUp = false;
  /** Each time that it ended unasked. */
  readonly crashes: string[] = [];
  #child: ChildProcess | undefined;
  #isWanted = false;

  constructor(readonly options: ProgramOptions) {}

  get pid() {
    return this.#child!.pid!;
  }

  /** A process that starts while its servers are away says so and ends, so this tries until one serves. */
  async start() {
    this.#isWanted = true;
    for (let tries = 1; this.#isWanted && !(await this.#launch()); tries++) {
      if (tries === MOST_TRIES)
        throw new Error(`${this.options.name} does not start. See ${this.options.log}`);
      await sleep(500 * tries);
    }
  }

  signal(name: NodeJS.Signals) {
    this.#child?.kill(name);
  }

  async end(signal: NodeJS.Signals = 'SIGKILL') {
    const child = this.#child;
    this.#isWanted = this.isUp = false;
    if (child?.kill(signal)) await once(child, 'exit');
  }

  async #launch() {
    const { name, command, cwd, log, readyText, onMessage } = this.options;
    const env = { PATH: process.env.PATH, HOME: process.env.HOME, ...(await this.options.env()) };
    const child = (this.#child = fork(command[0]!, command.slice(1), {
      cwd,
      env,
      execArgv: [],
      silent: true,
    }));
    return new Promise<boolean>((resolve) => {
      const ready = () => resolve((this.isUp = this.#isWanted));
      for (const stream of [child.stdout!, child.stderr!]) {
        stream.on('data', (text: Buffer) => {
          appendFileSync(log, text);
          if (readyText && text.includes(readyText)) ready();
        });
      }
      child.once('message', ready).on('message', (message) => onMessage?.(message as never));
      child.once('exit', (code, signal) => {
        resolve(false);
        if (!this.isUp) return;
        this.isUp = false;
        this.crashes.push(`${name} ended by itself (${signal ?? `exit code ${code}`})`);
        this.start().catch(() => {});
      });
    });
  }
}
