import type { JsonSchema } from '$lib/protocol/json-schema';

export interface Field {
  name: string;
  schema: JsonSchema;
  required: boolean;
}

/** Boolean schemas say nothing worth showing. */
const asSchema = (part: unknown): JsonSchema =>
  part && typeof part === 'object' ? (part as JsonSchema) : {};

const choicesOf = (schema: JsonSchema): JsonSchema[] =>
  (schema.anyOf ?? schema.oneOf)?.flatMap(choicesOf) ?? [schema];

function nameOf(schema: JsonSchema): string[] {
  if (schema.$ref) return [schema.$ref.replace(/.*\//, '')];
  const values = schema.enum ?? ('const' in schema ? [schema.const] : undefined);
  if (values) return values.map((value) => JSON.stringify(value));
  if (schema.prefixItems) return [`[${schema.prefixItems.map(asSchema).map(typeOf).join(', ')}]`];
  if (schema.type === 'array') {
    const item = typeOf(asSchema(schema.items));
    return [item.includes(' | ') ? `(${item})[]` : `${item}[]`];
  }
  if (schema.type === 'object' && !schema.properties && !schema.required)
    return [`map of ${typeOf(asSchema(schema.additionalProperties))}`];
  return [schema.format ?? schema.type ?? 'any'].flat();
}

/** As `string | integer[]`. */
export function typeOf(schema: JsonSchema): string {
  // Text may be sent as a number or a boolean, for YAML's sake, and is read as text.
  return [...new Set(choicesOf(schema).flatMap(nameOf))]
    .join(' | ')
    .replace('string | number | boolean', 'string');
}

/** Its bounds and its default. */
export function rulesOf(schema: JsonSchema): string {
  const { minimum, exclusiveMinimum, maximum, maxLength, maxItems } = schema;
  const count = (bound: unknown): string => Number(bound).toLocaleString('en');
  return [
    schema.default !== undefined && `default ${JSON.stringify(schema.default)}`,
    minimum !== undefined && `from ${count(minimum)}`,
    exclusiveMinimum !== undefined && `above ${count(exclusiveMinimum)}`,
    maximum !== undefined && `up to ${count(maximum)}`,
    maxLength !== undefined && `up to ${count(maxLength)} characters`,
    maxItems !== undefined && `up to ${count(maxItems)} items`,
  ]
    .filter(Boolean)
    .join(', ');
}

/** The fields of each form of object that it may be or hold. */
export function formsOf(schema: JsonSchema): Field[][] {
  return choicesOf(schema).flatMap((choice) => {
    const { required = [], items, additionalProperties } = choice;
    const held = items ?? additionalProperties;
    // A map whose keys are all known lists them as required.
    const properties = choice.properties ?? Object.fromEntries(required.map((name) => [name, held]));
    if (Object.keys(properties).length === 0) return held ? formsOf(asSchema(held)) : [];
    const fields = Object.entries(properties).map(([name, part]) => ({
      name,
      schema: asSchema(part),
      required: required.includes(name),
    }));
    return [fields];
  });
}
