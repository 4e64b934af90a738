import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, vi } from 'vitest';
import type { Experiment } from '$lib/protocol/experiments';
import { createClient, type Client } from '$lib/sdk/client';
import { createProject } from '$lib/server/access/projects';
import { packagePath } from '$lib/server/platform/package-path';
import { newCaller } from '../support/access';
import { scratchDir } from '../support/app';
import { BIN, plainEnv, type Instance } from '../support/instance';
import { freePort } from '../support/port';
import { PROVIDER_KEY, type ScriptedProvider } from '../support/provider';

export const PATIENCE = { timeout: 90_000, interval: 50 };

/** What `crossrun dev` and the example service say when they are ready. */
const SERVING = /is online|Serving on/;

const first = async (list: Promise<{ items: { id: string }[] }>) => (await list).items[0]!.id;
const latestExperiment = (api: Client) => first(api('GET /experiments', {}));

const PLACEHOLDERS: Record<string, (api: Client) => Promise<string>> = {
  EXPERIMENT: latestExperiment,
  RUN: async (api) => first(api('GET /experiments/:id/runs', { id: await latestExperiment(api) })),
  VERSION: async (api) => first(api('GET /experiments/:id/versions', { id: await latestExperiment(api) })),
  PREDICTION: (api) => first(api('GET /evaluations', { mode: 'prospective' })),
  EVALUATION: (api) => first(api('GET /evaluations', {})),
};

export type Reader = Awaited<ReturnType<typeof newReader>>;

/** An admin of a new project, at a shell in a folder in which Crossrun is installed. The caller closes it. */
export async function newReader(instance: Instance, provider: ScriptedProvider) {
  const { token } = await newCaller(instance, await createProject(instance.app.db, 'Reader'), 'admin');
  const api = createClient({ url: instance.url, token });
  const home = scratchDir('reader-');
  const folder = join(home, 'work');
  mkdirSync(join(folder, 'node_modules/.bin'), { recursive: true });
  symlinkSync(packagePath('node_modules'), join(home, 'node_modules'));
  symlinkSync(packagePath(), join(folder, 'node_modules/crossrun'));
  symlinkSync(BIN, join(folder, 'node_modules/.bin/crossrun'));

  const servicePort = String(await freePort());
  const env = {
    ...plainEnv(),
    HOME: home,
    PATH: [join(folder, 'node_modules/.bin'), dirname(process.execPath), process.env.PATH].join(':'),
    CROSSRUN_URL: instance.url,
    CROSSRUN_TOKEN: token,
    CROSSRUN_DATA: join(home, 'data'),
    GITHUB_STEP_SUMMARY: join(home, 'summary.md'),
    LOCAL_KEY: PROVIDER_KEY,
    PORT: servicePort,
    npm_config_offline: 'true',
    npm_config_update_notifier: 'false',
  };
  const standIns = {
    'http://127.0.0.1:4700': instance.url,
    'https://crossrun.example.com': instance.url,
    'http://localhost:8000': provider.url,
    '127.0.0.1:4800': `127.0.0.1:${servicePort}`,
    'TOKEN=…': `TOKEN=${token}`,
  };
  const exported: string[] = [];
  const running = new Set<() => Promise<unknown>>();

  /** The text with this instance's addresses and ids. */
  async function filled(text: string) {
    for (const [shown, real] of Object.entries(standIns)) text = text.replaceAll(shown, real);
    for (const [word, find] of Object.entries(PLACEHOLDERS)) {
      const pattern = new RegExp(`\\b${word}\\b`, 'g');
      if (text.search(pattern) >= 0) text = text.replace(pattern, await find(api));
    }
    return text;
  }

  function start(command: string, settings = {}) {
    const script = [...exported, command].join('\n');
    const child = spawn('bash', ['-eo', 'pipefail', '-c', script], {
      cwd: folder,
      env: { ...env, ...settings },
      stdio: ['ignore', 'pipe', 'pipe'],
      detached: true,
    });
    const job = { stdout: '', stderr: '', child, ended: once(child, 'close') };
    child.stdout.setEncoding('utf8').on('data', (text) => (job.stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text) => (job.stderr += text));
    const stop = () => (process.kill(-child.pid!, 'SIGTERM'), job.ended);
    running.add(stop);
    child.once('exit', () => running.delete(stop));
    return job;
  }

  const reader = {
    api,
    folder,
    instance,
    provider,
    filled,
    /** All that the commands have printed. */
    printed: '',
    /** What a block that shows only part of an experiment is completed with. */
    experiment: {
      tasks: [{ key: 'hello', prompt: 'hello', expected: 'HELLO' }],
      agents: [{ key: 'upper', command: 'tr a-z A-Z' }],
    } as Record<string, unknown>,

    write(name: string, content: string | Buffer) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), content, { mode: 0o755 });
    },

    /** Types one line, which must end as it says. Exported variables last. */
    async type(line: string, settings?: Record<string, string>) {
      const command = await filled(line);
      const background = /^(.*) &( +#.*)?$/.exec(command)?.[1];
      const job = start(background ?? command, settings);
      if (background) {
        await vi.waitUntil(
          () => SERVING.test(job.stdout + job.stderr) || job.child.exitCode !== null,
          PATIENCE,
        );
        expect(job.stdout + job.stderr, line).toMatch(SERVING);
        return job;
      }
      const [code] = await job.ended;
      expect(code, `${line}\n${job.stdout}${job.stderr}`).toBe(
        Number(/# exits with (\d)/.exec(line)?.[1] ?? 0),
      );
      if (command.startsWith('export ')) exported.push(command);
      reader.printed += job.stdout + job.stderr;
      return job;
    },

    /** Runs a whole document's text, or some fields of one, and gives its trials. None may error, and one must pass. */
    async launch(part: object | string) {
      reader.write(
        'launched.yaml',
        typeof part === 'string' ? part : JSON.stringify({ ...reader.experiment, ...part }),
      );
      const { id }: Experiment = JSON.parse((await reader.type('crossrun run launched.yaml --json')).stdout);
      const { items } = await api('GET /experiments/:id/runs', { id });
      expect(items.filter(({ status }) => status === 'errored').map(({ error }) => error)).toEqual([]);
      expect(items.map(({ status }) => status)).toContain('passed');
      return Promise.all(
        items.map(async (run) =>
          api('GET /trials/:id', { id: await first(api('GET /runs/:id/trials', { id: run.id })) }),
        ),
      );
    },

    stop: () => Promise.all(Array.from(running, (stop) => stop())),
  };
  return reader;
}
