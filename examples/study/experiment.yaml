name: Spelling
question: Does tidying a typo first help to correct it?
objective: spelling
tasks: { file: typos.csv }
agents:
  - { key: nearest, command: node nearest.mjs, files: [nearest.mjs, spelling.mjs, words.txt] }
  - key: tidy-first
    chain:
      - { key: tidy, command: tr A-Z034 a-zoea }
      - nearest
rubric:
  - { key: corrected, equals: '{{expected}}' }
