import type { JsonSchema } from '$lib/protocol/json-schema';
import type { Content, OpenApi, Route } from '$lib/protocol/reference';
import { formsOf, typeOf } from './schema-text';

export interface Call extends Route {
  method: string;
  /** From the server's root. */
  path: string;
}

export interface Section {
  name: string;
  calls: Call[];
}

export const jsonOf = (content?: Content): JsonSchema | undefined => content?.['application/json']?.schema;

export function callsOf({ paths, servers }: OpenApi): Call[] {
  return Object.entries(paths).flatMap(([path, routes]) =>
    Object.entries(routes).map(([method, route]) => ({
      ...route,
      method: method.toUpperCase(),
      path: (route.servers ? '' : servers[0].url) + path,
    })),
  );
}

function searchText({ method, path, summary, tags, parameters, requestBody }: Call): string {
  const fields = [...parameters, ...formsOf(jsonOf(requestBody?.content) ?? {}).flat()];
  return [method, path, summary, ...tags, ...fields.map(({ name }) => name)].join(' ').toLowerCase();
}

/** The calls that have every word in their address, summary, heading or input's names. */
export function sectionsOf({ tags }: OpenApi, calls: Call[], search: string): Section[] {
  const words = search.toLowerCase().split(/\s+/);
  const found = calls.filter((call) => words.every((word) => searchText(call).includes(word)));
  return tags
    .map(({ name }) => ({ name, calls: found.filter((call) => call.tags[0] === name) }))
    .filter((section) => section.calls.length > 0);
}

/** Its required fields, with their types in place of values. */
function sampleOf(schema: JsonSchema): unknown {
  if (schema.type === 'array') return [sampleOf((schema.items ?? {}) as JsonSchema)];
  const [fields] = schema.type === 'object' || schema.oneOf ? formsOf(schema) : [];
  if (!fields) return schema.const ?? schema.enum?.[0] ?? `<${typeOf(schema).split(' | ')[0]}>`;
  const required = fields.filter((field) => field.required);
  const shown = required.length > 0 ? required : fields.slice(0, 1);
  return Object.fromEntries(shown.map((field) => [field.name, sampleOf(field.schema)]));
}

export function curlOf({ method, path, parameters, requestBody, security }: Call, origin: string): string {
  const query = parameters
    .filter((one) => one.in === 'query' && one.required)
    .map(({ name }) => `${name}={${name}}`);
  const address = [origin + path, query.join('&')]
    .filter(Boolean)
    .join('?')
    .replace(/{(\w+)}/g, '<$1>');
  const json = jsonOf(requestBody?.content);
  return [
    `curl${method === 'GET' ? '' : ` -X ${method}`} '${address}'`,
    !security && '-H "Authorization: Bearer $CROSSRUN_TOKEN"',
    json ? `--json '${JSON.stringify(sampleOf(json))}'` : requestBody && '--data-binary @FILE',
  ]
    .filter(Boolean)
    .join(' \\\n  ');
}
