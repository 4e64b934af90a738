const MIB = 1024 * 1024;

export const LIMITS = {
  attempts: 10,
  concurrency: 32,
  repeats: 1_000,
  runsPerLaunch: 250_000,
  subjectsPerLaunch: 200,
  criteria: 100,
  /** This and the next are for one task, agent or machine. */
  files: 200_000,
  setupSteps: 1_000,
  /** From a `crossrun dev`, in one request. */
  eventsPerBatch: 100_000,
  timeoutSeconds: 7 * 24 * 3600,
  jsonBodyBytes: 128 * MIB,
  jsonNesting: 64,
  /** Objects, lists and their members. Each takes far more memory parsed than written. */
  jsonValues: 10_000_000,
  bodySeconds: 300,
  yamlTokens: 4_000_000,
  /** Less for a file of tasks, which a web process reads. A plain list is read in pieces, at any length. */
  yamlTaskTokens: 500_000,
  /** How much text the aliases of one YAML document may stand for. */
  yamlAliasedCharacters: 64 * MIB,
  fileBytes: 2048 * MIB,
  pageSize: 1_000,
  commentCharacters: 10_000,
  commentsPerRun: 1_000,
  /** A frame that would hold more rows tells its viewers to load afresh. */
  frameRows: 10_000,
  /** This and the next three are for one token or sign-in, on one web process. */
  requestsPerSecond: 20_000,
  openRequests: 5_000,
  sockets: 10_000,
  presentSockets: 100,
  /** From one address, without valid credentials. */
  anonymousPerSecond: 200,
  /** A rate may be exceeded by what was left unused in this time. */
  burstSeconds: 5,
  socketMessageBytes: 4 * MIB,
  socketMessagesPerSecond: 100,
  socketMessagesAtOnce: 300,
  socketStreams: 200,
  /** Of one project on one web process. Further ones wait their turn. */
  launchesAtOnce: 2,
} as const;

/** A process's pool, and how much of it one project's requests and live pages can hold. */
export const DB_CONNECTIONS = { pool: 14, requests: 8, live: 3 } as const;
