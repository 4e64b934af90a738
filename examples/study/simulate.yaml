name: Spelling, simulated
repeats: 2
tasks: { file: typos.csv }
agents:
  - key: slips
    command: node slips.mjs
    files: [slips.mjs, spelling.mjs]
    seed: 7
    inputs: [words]
    predicts: tidy-first
