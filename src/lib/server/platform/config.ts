import { isIPv6 } from 'node:net';
import * as z from 'zod/mini';
import { Refusal } from '$lib/domain/refusal';
import { dataDirOf } from '$lib/sdk/data-dir';
import { LIMITS } from '$lib/domain/limits';

/** What a process needs to know before it opens anything. */
export interface Config {
  host: string;
  port: number;
  /** The address that people reach it at, for links. */
  publicUrl: string;
  dataDir: string;
  databaseUrl: string;
  redisUrl: string;
  secretKey: string;
  logLevel: string;
  /** How many trials a worker takes at once. */
  capacity: number;
  /** Whether a worker runs `host` machines, which have no isolation. */
  allowHost: boolean;
  /** Whether a worker runs `container` machines, which takes the Docker socket. */
  allowContainers: boolean;
  /** The identity provider, if people sign in through one. */
  oidc?: { issuer: string; clientId: string; clientSecret?: string; name: string };
  /** How long running trials may go on after a worker is told to stop. */
  graceSeconds: number;
  /** How long a silent worker keeps its trials. */
  leaseSeconds: number;
  /** How long Postgres lets this process sit in a transaction, if not the usual. */
  idleSeconds?: number;
  /** How many requests a second a web process takes from one token or sign-in. */
  requestRate: number;
  /** What a scraper must send for /metrics. Without it, nothing is measured. */
  metricsToken?: string;
  /** Where a worker answers /healthz and /metrics, if anywhere. */
  workerPort?: number;
}

/** What the data folder supplies when the environment does not. */
export type Stores = Pick<Config, 'databaseUrl' | 'redisUrl' | 'secretKey'>;
export type Settings = Omit<Config, keyof Stores> & Partial<Stores>;

const LOG_LEVELS = ['trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent'];

function wholeNumber(least: number, most: number): z.ZodMiniType<number> {
  const rule = `a whole number from ${least} to ${most}`;
  return z.coerce.number(rule).check(z.multipleOf(1, rule), z.gte(least, rule), z.lte(most, rule));
}

function seconds(least: number): z.ZodMiniType<number> {
  const rule = `a number of seconds from ${least} to 86400`;
  return z.coerce.number(rule).check(z.gte(least, rule), z.lte(86_400, rule));
}

function matching(pattern: RegExp, rule: string): z.ZodMiniType<string> {
  return z.string().check(z.regex(pattern, rule));
}

function address(pattern: RegExp, rule: string): z.ZodMiniType<string> {
  return z.string().check(z.refine((text) => pattern.test(text) && URL.canParse(text), rule));
}

const variables = z.object({
  HOST: z._default(
    z.string().check(z.refine((host) => isIPv6(host) || /^[\w.-]+$/.test(host), 'a host name or IP address')),
    '127.0.0.1',
  ),
  PORT: z._default(wholeNumber(1, 65_535), 4700),
  DATABASE_URL: z.optional(matching(/^postgres(ql)?:\/\//, 'like postgres://user:password@host/database')),
  REDIS_URL: z.optional(address(/^(rediss?|unix):\/\//, 'like redis://host:6379 or unix:///path')),
  CROSSRUN_SECRET_KEY: z.optional(z.string().check(z.minLength(16, 'at least 16 characters long'))),
  CROSSRUN_PUBLIC_URL: z.optional(
    address(/^https?:\/\/[^/?#@]+\/?$/, 'an address with no path, like https://crossrun.example.com'),
  ),
  CROSSRUN_CAPACITY: z._default(wholeNumber(1, 4096), 64),
  CROSSRUN_ALLOW_HOST: z._default(z.stringbool('true or false'), false),
  CROSSRUN_ALLOW_CONTAINERS: z._default(z.stringbool('true or false'), false),
  CROSSRUN_OIDC_ISSUER: z.optional(address(/^https?:\/\//, 'an address like https://accounts.example.com')),
  CROSSRUN_OIDC_CLIENT_ID: z.optional(z.string()),
  CROSSRUN_OIDC_CLIENT_SECRET: z.optional(z.string()),
  CROSSRUN_OIDC_NAME: z._default(z.string(), 'single sign-on'),
  CROSSRUN_GRACE_SECONDS: z._default(seconds(0), 10),
  CROSSRUN_LEASE_SECONDS: z._default(seconds(1), 15),
  CROSSRUN_REQUEST_RATE: z._default(wholeNumber(1, 10_000_000), LIMITS.requestsPerSecond),
  CROSSRUN_METRICS_TOKEN: z.optional(
    matching(/^[\w.~+/-]{16,}=*$/, 'at least 16 letters or digits, such as `openssl rand -hex 32` prints'),
  ),
  CROSSRUN_WORKER_PORT: z.optional(wholeNumber(1, 65_535)),
  CROSSRUN_LOG: z._default(z.enum(LOG_LEVELS, `one of ${LOG_LEVELS.join(', ')}`), 'info'),
});

/** The address at which this computer reaches a server that listens on `host`. */
export function localUrl({ host, port }: Pick<Config, 'host' | 'port'>): string {
  const reachable = host === '0.0.0.0' || host === '::' ? '127.0.0.1' : host;
  return `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${port}`;
}

function oidcOf(given: z.output<typeof variables>): Config['oidc'] {
  const { CROSSRUN_OIDC_ISSUER: issuer, CROSSRUN_OIDC_CLIENT_ID: clientId } = given;
  if (issuer && clientId)
    return {
      issuer,
      clientId,
      clientSecret: given.CROSSRUN_OIDC_CLIENT_SECRET,
      name: given.CROSSRUN_OIDC_NAME,
    };
  if (issuer || clientId)
    throw new Refusal('invalid', 'Set both CROSSRUN_OIDC_ISSUER and CROSSRUN_OIDC_CLIENT_ID, or neither.');
  return undefined;
}

/** An empty variable counts as unset. Values stay out of messages: some hold passwords. */
export function loadSettings(env: NodeJS.ProcessEnv): Settings {
  const parsed = variables.safeParse(Object.fromEntries(Object.entries(env).filter(([, value]) => value)));
  if (!parsed.success) {
    const faults = parsed.error.issues.map(({ path, message }) => `${path.join('')} must be ${message}.`);
    throw new Refusal('invalid', [...new Set(faults)].join(' '));
  }
  const given = parsed.data;
  const listening = { host: given.HOST, port: given.PORT };
  return {
    ...listening,
    publicUrl: new URL(given.CROSSRUN_PUBLIC_URL ?? localUrl(listening)).origin,
    dataDir: dataDirOf(env),
    databaseUrl: given.DATABASE_URL,
    redisUrl: given.REDIS_URL,
    secretKey: given.CROSSRUN_SECRET_KEY,
    logLevel: given.CROSSRUN_LOG,
    capacity: given.CROSSRUN_CAPACITY,
    allowHost: given.CROSSRUN_ALLOW_HOST,
    allowContainers: given.CROSSRUN_ALLOW_CONTAINERS,
    oidc: oidcOf(given),
    graceSeconds: given.CROSSRUN_GRACE_SECONDS,
    leaseSeconds: given.CROSSRUN_LEASE_SECONDS,
    requestRate: given.CROSSRUN_REQUEST_RATE,
    metricsToken: given.CROSSRUN_METRICS_TOKEN,
    workerPort: given.CROSSRUN_WORKER_PORT,
  };
}

/** `fallback` is asked only for what the environment leaves out. */
export function loadConfig(
  env: NodeJS.ProcessEnv,
  fallback: Record<keyof Stores, (dataDir: string) => string>,
): Config {
  const settings = loadSettings(env);
  const store = (name: keyof Stores): string => settings[name] ?? fallback[name](settings.dataDir);
  return {
    ...settings,
    databaseUrl: store('databaseUrl'),
    redisUrl: store('redisUrl'),
    secretKey: store('secretKey'),
  };
}
