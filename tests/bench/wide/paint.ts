import { openPage, takeLongTasks } from '../page';
import type { Server } from '../server';
import type { Read } from './reads';

export interface Paint {
  route: string;
  /** As sent, compressed. */
  scriptKb: number;
  paintMs: number;
  longestTaskMs: number;
}

const MEASURE = `new Promise((resolve) => new PerformanceObserver((painted) => {
  const [paint] = painted.getEntriesByName('first-contentful-paint');
  if (paint) requestIdleCallback(() => resolve({
    paintMs: paint.startTime,
    scriptKb: performance.getEntriesByType('resource').filter(({ name }) => name.endsWith('.js'))
      .reduce((sum, { encodedBodySize }) => sum + encodedBodySize / 1000, 0),
  }));
}).observe({ type: 'paint', buffered: true }))`;

/** Opens each page with nothing cached. */
export async function paintPages(server: Server, pages: Read[]): Promise<Paint[]> {
  const { page, close } = await openPage(server);
  try {
    const session = await page.context().newCDPSession(page);
    const paints: Paint[] = [];
    for (const { route, path } of pages) {
      await session.send('Network.clearBrowserCache');
      await page.goto(path);
      await page.waitForSelector('html[data-hydrated]');
      const measured = await page.evaluate<Pick<Paint, 'paintMs' | 'scriptKb'>>(MEASURE);
      paints.push({ route, longestTaskMs: Math.max(0, ...(await takeLongTasks(page))), ...measured });
    }
    return paints;
  } finally {
    await close();
  }
}
