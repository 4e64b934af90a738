import type { Load } from '../load';
import type { Random } from '../rig/random';
import type { Stack } from '../rig/stack';

export interface Scene {
  stack: Stack;
  load: Load;
  random: Random;
}

/** Does its harm, and ends once the cause is gone. Recovering is left to Crossrun. */
export type Fault = (scene: Scene) => Promise<unknown>;
