import { connectionFaults } from './connections';
import type { Fault } from './fault';
import { processFaults } from './processes';
import { raceFaults } from './races';
import { diskFaults, serverFaults } from './servers';

export const FAULTS: Record<string, Fault> = {
  ...processFaults,
  ...serverFaults,
  ...connectionFaults,
  ...diskFaults,
  ...raceFaults,
};

export const needsSmallDisks = (kind: string) => kind in diskFaults;
