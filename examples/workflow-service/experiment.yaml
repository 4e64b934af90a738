name: A service against a command
question: Does the service shout as well as tr does?
tasks:
  - { key: hello, prompt: hello there, expected: HELLO THERE }
  - { key: street, prompt: lange straße, expected: LANGE STRASSE }
agents:
  - { key: tr, command: 'tr a-z A-Z | tee out.txt' }
  - key: shouter
    service: { connection: example, workflow: shout, version: '1' }
rubric:
  - { key: exact, equals: '{{expected}}' }
  - { key: saved, file: out.txt }
