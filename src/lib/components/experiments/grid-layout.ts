/**
 * Where a status grid's cells go. Agents are rows and tasks (times repeats) are columns; columns that don't
 * fit the width wrap into further bands. All lengths are CSS pixels.
 */
export interface GridLayout {
  agents: number;
  columns: number;
  perBand: number;
  bands: number;
  /** Room on the left for the agents' names. */
  gutter: number;
  /** Room above each band for task names. */
  head: number;
  pitchX: number;
  pitchY: number;
  gap: number;
  bandHeight: number;
  /** Columns are wide enough to each carry their task's name. */
  named: boolean;
  /** How much larger than usual the page's type is, as on a wall screen. */
  zoom: number;
}

export const BAND_HEAD = 24;

const NAMED_PITCH = { least: 56, most: 168 };
const DENSE_FROM_RUNS = 800;

export function gridLayout(columns: number, agents: number, width: number, zoom = 1): GridLayout {
  const zoomed = (length: number): number => Math.round(length * zoom);
  const head = zoomed(BAND_HEAD);
  const gutter = zoomed(width < 560 ? 96 : 172);
  const room = Math.max(1, width - gutter);
  const even = Math.floor(room / columns);
  const named = even >= zoomed(NAMED_PITCH.least);
  const square = zoomed(columns * agents > DENSE_FROM_RUNS ? 15 : 22);
  const pitchX = Math.max(square, Math.min(even, zoomed(NAMED_PITCH.most)));
  const pitchY = Math.min(pitchX, zoomed(28));
  const perBand = Math.max(1, Math.floor(room / pitchX));
  const bands = Math.ceil(columns / perBand);
  const gap = zoomed(pitchY < zoomed(20) ? 2 : 3);
  return {
    agents,
    columns,
    perBand,
    bands,
    gutter,
    pitchX,
    pitchY,
    gap,
    named,
    zoom,
    head,
    bandHeight: head + agents * pitchY,
  };
}

/** The top left corner of the cell of the run at a position. */
export function cornerOf(layout: GridLayout, position: number): { x: number; y: number } {
  const { agents, perBand, gutter, head, pitchX, pitchY, bandHeight } = layout;
  const column = Math.floor(position / agents);
  return {
    x: gutter + (column % perBand) * pitchX,
    y: Math.floor(column / perBand) * bandHeight + head + (position % agents) * pitchY,
  };
}

export function positionAt(layout: GridLayout, x: number, y: number): number | undefined {
  const { agents, columns, perBand, gutter, head, pitchX, pitchY, bandHeight } = layout;
  const across = Math.floor((x - gutter) / pitchX);
  const agent = Math.floor(((y % bandHeight) - head) / pitchY);
  const column = Math.floor(y / bandHeight) * perBand + across;
  const inside = across >= 0 && across < perBand && agent >= 0 && column < columns;
  return inside ? column * agents + agent : undefined;
}

/** The bands that show between two heights. */
export function bandsBetween({ bands, bandHeight }: GridLayout, top: number, bottom: number): number[] {
  const first = Math.max(0, Math.floor(top / bandHeight));
  const end = Math.min(bands, Math.ceil(bottom / bandHeight));
  return Array.from({ length: Math.max(0, end - first) }, (_, index) => first + index);
}

/** Where a key moves the cursor; undefined for a key that doesn't. At an edge it stays. */
export function positionAfterKey(layout: GridLayout, position: number, key: string): number | undefined {
  const { agents, columns, perBand } = layout;
  const agent = position % agents;
  const band = perBand * agents;
  const moves: Record<string, number> = {
    ArrowLeft: position - agents,
    ArrowRight: position + agents,
    ArrowUp: agent > 0 ? position - 1 : position - band + agents - 1,
    ArrowDown: agent < agents - 1 ? position + 1 : position + band - agent,
    PageUp: position - band,
    PageDown: position + band,
    Home: agent,
    End: (columns - 1) * agents + agent,
  };
  const to = moves[key];
  if (to === undefined) return undefined;
  return to >= 0 && to < columns * agents ? to : position;
}
