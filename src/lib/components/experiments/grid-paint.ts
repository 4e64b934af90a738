import { resolveColour } from '$lib/client/theme.svelte';
import { RUN_STATUSES, type RunStatus } from '$lib/domain/status';
import { statusFill } from '../ui/status';
import { bandsBetween, cornerOf, type GridLayout } from './grid-layout';

/** A mark for each status, stroked in a 12 × 12 box, so that colour alone tells nothing. */
export const MARKS: Record<RunStatus, string> = {
  queued: '',
  running: 'M4.6 3.6v4.8L8.4 6z',
  judging: 'M6 3l3 3-3 3-3-3z',
  passed: 'M3 6.3l2.1 2.1L9 3.9',
  failed: 'M3.7 3.7l4.6 4.6M8.3 3.7L3.7 8.3',
  errored: 'M6 3v3.4M6 9v.01',
  cancelled: 'M3.5 6h5',
};
export const MARK_WIDTH = 1.5;

export function markColour(status: RunStatus): string {
  return status === 'errored' ? '#3d2800' : '#fff';
}

/** One ready-drawn cell a status: copying these is many times faster than drawing each cell. */
export function cellSprites({ pitchX, pitchY, gap, zoom }: GridLayout, scale: number): HTMLCanvasElement[] {
  const [width, height] = [pitchX - gap, pitchY - gap];
  const markScale = Math.min(16 * zoom, height - 1) / 12;
  return RUN_STATUSES.map((status) => {
    // Wide cells in full colour would shout.
    const tinted = width > 1.5 * height && status !== 'queued';
    const sprite = document.createElement('canvas');
    sprite.width = Math.ceil(width * scale);
    sprite.height = Math.ceil(height * scale);
    const pen = sprite.getContext('2d');
    if (!pen) return sprite;
    pen.scale(scale, scale);
    pen.fillStyle = resolveColour(statusFill(status));
    pen.roundRect(0, 0, width, height, gap + 1);
    pen.globalAlpha = tinted ? 0.24 : 1;
    pen.fill();
    pen.globalAlpha = 1;
    pen.translate(width / 2 - 6 * markScale, height / 2 - 6 * markScale);
    pen.scale(markScale, markScale);
    pen.strokeStyle = tinted ? resolveColour(`var(--color-${status})`) : markColour(status);
    pen.lineWidth = MARK_WIDTH;
    pen.lineCap = pen.lineJoin = 'round';
    pen.stroke(new Path2D(MARKS[status]));
    return sprite;
  });
}

interface Scene {
  layout: GridLayout;
  statuses: Uint8Array;
  sprites: HTMLCanvasElement[];
  /** How far the grid is scrolled. */
  top: number;
  scale: number;
}

/** Draws only what shows, so the work doesn't grow with the number of runs. */
export function paintGrid(canvas: HTMLCanvasElement, { layout, statuses, sprites, top, scale }: Scene): void {
  const pen = canvas.getContext('2d');
  if (!pen) return;
  const bottom = top + canvas.height / scale;
  const bandRuns = layout.perBand * layout.agents;
  pen.clearRect(0, 0, canvas.width, canvas.height);
  for (const band of bandsBetween(layout, top, bottom)) {
    const end = Math.min(statuses.length, (band + 1) * bandRuns);
    for (let position = band * bandRuns; position < end; position++) {
      const { x, y } = cornerOf(layout, position);
      const sprite = sprites[statuses[position] ?? 0];
      if (!sprite || y + layout.pitchY < top || y > bottom) continue;
      pen.drawImage(sprite, Math.round(x * scale), Math.round((y - top) * scale));
    }
  }
}
