import type { Frame, StreamName } from '$lib/protocol/streams';
import type { Logger } from '$lib/server/platform/log';

export interface Viewer {
  /** False while it has yet to take what it was sent. Call `wake` for its streams when that changes. */
  isReady(): boolean;
}

export interface HubPorts<V extends Viewer> {
  read(projectId: string, stream: StreamName, since: number): Promise<Frame | undefined>;
  send(viewers: V[], frame: Frame): void;
  gone(viewers: V[], stream: StreamName): void;
  /** Called after each round with the time that it took. Changes merge for as long as it waits. */
  rest(busyMs: number, news: Frame | undefined): Promise<void>;
  log: Logger;
}

interface Seat {
  /** The viewer has every change up to here. */
  version: number;
}

interface Stream<V> {
  name: StreamName;
  projectId: string;
  seats: Map<V, Seat>;
  /** The newest version read so far. */
  head: number;
  hinted: boolean;
  pumping: boolean;
}

/**
 * Brings every viewer of a stream up to its latest version. All that it keeps for a viewer is one number,
 * and each round reads at most twice, whatever the number of viewers: once for those who have kept up,
 * and once for those who joined late or were slow.
 */
export class Hub<V extends Viewer> {
  private readonly streams = new Map<string, Stream<V>>();

  constructor(private readonly ports: HubPorts<V>) {}

  /** `current` is the stream's version, as the check of the viewer's access found it. */
  join(viewer: V, projectId: string, name: StreamName, since: number, current: number): void {
    const stream = this.streams.get(name) ?? {
      name,
      projectId,
      seats: new Map(),
      head: current,
      hinted: false,
      pumping: false,
    };
    this.streams.set(name, stream);
    // A viewer from the future has seen data that a restore took back, so it starts again from nothing.
    stream.seats.set(viewer, { version: since > current ? 0 : since });
    // A change may have committed since that check, before the stream was here to be hinted.
    if (stream.seats.size === 1 || current > stream.head) stream.hinted = true;
    this.wake(name);
  }

  leave(viewer: V, name: string): void {
    const stream = this.streams.get(name);
    if (stream?.seats.delete(viewer) && stream.seats.size === 0) this.streams.delete(name);
  }

  /** A name that ends in `*` stands for every stream that starts so: workers serve all projects. */
  hint(name: string): void {
    if (name.endsWith('*')) {
      const start = name.slice(0, -1);
      for (const one of this.streams.keys()) if (one.startsWith(start) && !one.endsWith('*')) this.hint(one);
      return;
    }
    const stream = this.streams.get(name);
    if (stream) stream.hinted = true;
    this.wake(name);
  }

  /** Whether the viewer was passed over, and waits to be woken. */
  isBehind(viewer: V, name: string): boolean {
    const stream = this.streams.get(name);
    const seat = stream?.seats.get(viewer);
    return !!stream && !!seat && seat.version < stream.head;
  }

  wake(name: string): void {
    const stream = this.streams.get(name);
    if (stream && !stream.pumping) void this.pump(stream);
  }

  /** Covers lost hints and failed reads. */
  async sweep(versionsOf: (streams: StreamName[]) => Promise<Map<string, number>>): Promise<void> {
    const streams = [...this.streams.values()];
    if (streams.length === 0) return;
    const versions = await versionsOf(streams.map(({ name }) => name));
    for (const { name, head } of streams) {
      if (versions.get(name) === head) this.wake(name);
      else this.hint(name);
    }
  }

  private async pump(stream: Stream<V>): Promise<void> {
    stream.pumping = true;
    try {
      for (;;) {
        const { hinted, head } = stream;
        const late = [...stream.seats].filter(([viewer, seat]) => seat.version < head && viewer.isReady());
        if (stream.seats.size === 0 || (!hinted && late.length === 0)) return;
        const started = performance.now();
        stream.hinted = false;
        const news = hinted ? await this.advance(stream, head) : undefined;
        if (late.length > 0)
          await this.advance(
            stream,
            late.reduce((least, [, seat]) => Math.min(least, seat.version), head),
          );
        await this.ports.rest(performance.now() - started, news);
      }
    } catch (error) {
      this.ports.log.warn(error);
    } finally {
      stream.pumping = false;
    }
  }

  /** Reads one frame, and sends it to every viewer whom it takes forward without a gap. */
  private async advance(stream: Stream<V>, since: number): Promise<Frame | undefined> {
    const frame = await this.ports.read(stream.projectId, stream.name, since);
    if (!frame) {
      const viewers = [...stream.seats.keys()];
      for (const viewer of viewers) this.leave(viewer, stream.name);
      this.ports.gone(viewers, stream.name);
      return undefined;
    }
    const { head } = stream;
    stream.head = frame.to;
    const viewers: V[] = [];
    for (const [viewer, seat] of stream.seats) {
      // Those who have kept up are spared a frame that was read for the late ones.
      const spared = since < head && seat.version >= head;
      if (seat.version < since || seat.version >= frame.to || spared || !viewer.isReady()) continue;
      seat.version = frame.to;
      viewers.push(viewer);
    }
    if (viewers.length > 0) this.ports.send(viewers, frame);
    return frame;
  }
}
