import { readdirSync } from 'node:fs';
import { z } from 'zod';
import { operations } from '$lib/protocol/api';
import { hrefOf } from '$lib/sdk/client';
import { packagePath } from '$lib/server/platform/package-path';
import type { Sample, Samples } from './samples';

export interface Read {
  /** The call or page. */
  route: string;
  /** With its sample and query. */
  name: string;
  path: string;
}

/** Queries that take another way through the server than the bare call does. */
const QUERIES: Record<string, string[]> = {
  'GET /experiments': ['q=train'],
  'GET /experiments/:id/runs': [
    'status=failed',
    'q=run-99',
    'criterion=says-yes',
    'sort=costUsd',
    'sort=name',
    'sort=metric.loss&columns=metric.loss&columns=param.rate',
    'sort=param.rate&order=desc',
    'where=metric.loss>0.9',
    'where=param.p1=3',
    'where=param.rate>0.009',
  ],
  'GET /experiments/:id/run-fields': ['q=lo'],
  'GET /experiments/:id/compare': ['allKeys=true'],
  'GET /versions/:id/runs': ['status=failed', 'q=task-99'],
  'GET /tasks': ['q=99'],
  'GET /sessions': ['q=checkout'],
  'GET /search': ['q=run-99', 'q=nowhere'],
  'GET /audit': ['search=Large'],
  'GET /criterion-tries/trials': ['q=task-99'],
};

/** Their time is that of the outside service which they ask. */
const RELAYED = ['GET /connections/:id/workflows'];

/** A route that needs nothing is read once, and any other once for each sample of its collection. */
function readsOf(
  route: string,
  needs: string[],
  samples: Samples,
  pathOf: (values: Sample) => string,
): Read[] {
  const collection = route.replace('/labs', '').replace('/cases', '/tasks').split('/')[1]!;
  const own = needs.length === 0 ? { '': {} } : (samples[collection] ?? { '': {} });
  return Object.entries<Sample>(own).flatMap(([label, sample]) => {
    const missing = needs.filter((need) => !(need in sample));
    if (missing.length > 0) throw new Error(`${route} needs ${missing.join(', ')}. Add it to samples.ts.`);
    const path = pathOf(Object.fromEntries(needs.map((need) => [need, sample[need]!])));
    return ['', ...(QUERIES[route] ?? [])].map((query) => ({
      route,
      name: `${route}${query && `?${query}`}${Object.keys(own).length > 1 ? ` (${label})` : ''}`,
      path: query ? `${path}${path.includes('?') ? '&' : '?'}${query}` : path,
    }));
  });
}

export function callReads(samples: Samples): Read[] {
  return Object.entries(operations).flatMap(([call, { input }]) => {
    if (!call.startsWith('GET ') || RELAYED.includes(call)) return [];
    const { required = [] } = z.toJSONSchema(input, { io: 'input', unrepresentable: 'any' });
    const inPath = Array.from(call.matchAll(/:(\w+)/g), ([, name]) => name!);
    const needs = [...new Set([...inPath, ...required])];
    return readsOf(call, needs, samples, (values) => hrefOf(call as 'GET /me', values as never));
  });
}

export function pageReads(samples: Samples): Read[] {
  return readdirSync(packagePath('src/routes'), { recursive: true, encoding: 'utf8' }).flatMap((file) => {
    if (!file.endsWith('/+page.svelte')) return [];
    const address = `/${file}`.replace(/\/\(\w+\)|\/\+page\.svelte$/g, '').replace(/\[\w+Id\]/, '[id]');
    const needs = Array.from(address.matchAll(/\[(\w+)\]/g), ([, name]) => name!);
    return readsOf(`page ${address}`, needs, samples, (values) =>
      address.replace(/\[(\w+)\]/g, (_, name: string) => String(values[name])),
    );
  });
}
