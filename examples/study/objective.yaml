key: spelling
goal: Correct each typo to the word that was meant.
measures:
  - { key: passRate, gate: 90% }
