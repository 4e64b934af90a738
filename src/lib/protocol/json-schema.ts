import { z } from 'zod';

export type JsonSchema = z.core.JSONSchema.BaseSchema;

interface Options {
  target?: 'draft-07';
  /** Called for each part, to change its schema in place. */
  adjust?: (source: unknown, schema: JsonSchema) => void;
}

/** Without what says nothing to a reader: the bounds of any whole number, and a format's pattern. */
export function jsonSchemaOf(
  source: z.ZodType,
  io: 'input' | 'output',
  { target, adjust }: Options = {},
): JsonSchema {
  const { $schema, ...schema } = z.toJSONSchema(source, {
    io,
    target: target ?? 'draft-2020-12',
    unrepresentable: 'any',
    override({ zodSchema, jsonSchema }) {
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.format) delete jsonSchema.pattern;
      adjust?.(zodSchema, jsonSchema);
    },
  });
  return schema;
}
