// Rows as JSON parameters: far quicker to build than a parameter a value, and without its limit.
import { getTableColumns, sql, type SQL } from 'drizzle-orm';
import type { PgColumn, PgTable } from 'drizzle-orm/pg-core';
import { storableJson } from '$lib/domain/text';

function typeOf(table: PgTable, key: string): string {
  const columns: Record<string, PgColumn | undefined> = getTableColumns(table);
  return columns[key]?.getSQLType() ?? 'text';
}

/** A table named `given`, from one parameter. */
export function recordSet(table: PgTable, keys: string[], rows: readonly object[]): SQL {
  const shape = sql.raw(keys.map((key) => `"${key}" ${typeOf(table, key)}`).join(', '));
  return sql`jsonb_to_recordset(${storableJson(rows)}::jsonb) as given(${shape})`;
}

function converted(name: string, type: string): string {
  if (type === 'jsonb') return `nullif(${name}::jsonb, 'null')`;
  if (!type.endsWith('[]')) return `${name}::${type}`;
  return `case when ${name} is not null then array(select json_array_elements_text(${name}::json))::${type} end`;
}

/** The same from a parameter a column, which takes longer to plan and half as long a row. */
export function columnSet(table: PgTable, keys: string[], rows: readonly object[]): SQL {
  const lists = keys.map((key) => {
    const values = rows.map((row) => (row as Record<string, unknown>)[key]);
    // Postgres fills a short list up with nulls.
    const sent = storableJson(values.some((value) => value != null) ? values : []);
    return typeOf(table, key) === 'jsonb'
      ? sql`json_array_elements(${sent}::text::json)`
      : sql`json_array_elements_text(${sent}::text::json)`;
  });
  const names = sql.raw(keys.map((key) => `"${key}"`).join(', '));
  const columns = sql.raw(keys.map((key) => converted(`"${key}"`, typeOf(table, key))).join(', '));
  return sql`(select ${columns} from rows from (${sql.join(lists, sql`, `)}) as sent(${names})) as given`;
}
