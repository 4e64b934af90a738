import { CommanderError } from 'commander';
import { EXIT, exitWith, failureOf } from './failure';
import { createProgram } from './program';

createProgram()
  .parseAsync()
  .catch((error: unknown) => {
    // Commander has printed its help or its complaint. Its own code for a mistake would read as a failed gate.
    if (error instanceof CommanderError) process.exitCode = error.exitCode && EXIT.refused;
    else exitWith(failureOf(error));
  });
