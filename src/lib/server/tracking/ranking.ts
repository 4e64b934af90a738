import { and, or, sql, type SQL } from 'drizzle-orm';
import { orderOf, type Search } from './conditions';
import { isNumeric, type Fields } from './fields';
import { INDEXED_CHARACTERS } from './labels';
import { numberIn } from './schema';

/** One of the values that runs are put in order by. */
export interface Term {
  value: SQL;
  isNumber: boolean;
  descending: boolean;
}

/** A run's terms, as text. */
export type Place = (string | null)[];

/** Numbers come first, then NaN, which Postgres would rank above them, then missing values. */
export function termsOf(fields: Fields, order: Search['order']): Term[] {
  return order.flatMap(({ field, descending, natural }): Term[] => {
    const value = fields.valueOf(field);
    const number = (of: SQL): Term => ({ value: of, isNumber: true, descending });
    if (field.kind === 'metric') return [number(sql`nullif(${value}, 'NaN')`), number(value)];
    if (isNumeric(field)) return [number(value)];
    if (!natural) return [{ value, isNumber: false, descending }];
    // As the labels' index ranks it, which also keeps a place short enough for a cursor.
    const text = {
      value: sql`(left(${value}, ${INDEXED_CHARACTERS}) collate "C")`,
      isNumber: false,
      descending,
    };
    return field.kind === 'param' || field.kind === 'tag' ? [number(numberIn(value)), text] : [text];
  });
}

export const orderBy = (terms: Term[]): SQL[] => terms.map((term) => orderOf(term.value, term));

export function placeOf(terms: Term[]): SQL<Place> {
  const texts = terms.map(({ value }) => sql`(${value})::text`);
  return sql`json_build_array(${sql.join(texts, sql`, `)})`;
}

/** A part of a place as a parameter. */
export function given({ isNumber }: Pick<Term, 'isNumber'>, text: string): SQL {
  return isNumber ? sql`${String(Number(text))}::text::float8` : sql`${text}::text`;
}

/** The runs that come after a place. */
export function beyond([term, ...rest]: Term[], [text = null, ...others]: Place): SQL | undefined {
  if (!term) return sql`false`;
  const { value, descending } = term;
  if (text === null) return and(sql`${value} is null`, beyond(rest, others));
  const at = given(term, text);
  return or(
    sql`coalesce(${value} ${sql.raw(descending ? '<' : '>')} ${at}, true)`,
    and(sql`${value} = ${at}`, beyond(rest, others)),
  );
}
