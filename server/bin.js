#!/usr/bin/env node
import { existsSync } from 'node:fs';
import { nodeProblem } from './setup/node-version.js';

const tooOld = nodeProblem();
if (tooOld) {
  console.error(tooOld);
  process.exit(2);
}

const cli = new URL('../build/node/cli.js', import.meta.url);
if (!existsSync(cli)) {
  console.error('Crossrun is not built yet. Run `npm start` or `npm run build` first.');
  process.exit(2);
}
await import(cli.href);
