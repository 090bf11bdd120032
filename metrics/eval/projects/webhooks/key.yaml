defects:
  - id: one-call-too-many
    title: One call more than `attempts` is made
    fix: { file: src/deliver.js, from: "calls > attempts", to: "calls >= attempts" }
  - id: gives-up-on-429
    title: A 429 is not tried again
    fix: { file: src/deliver.js, from: "status >= 500", to: "status === 429 || status >= 500" }
  - id: out-of-order
    title: A batch is sent all at once, so events overtake each other
    fix:
      file: src/batch.js
      from: "  return Promise.all(events.map((event) => deliver(event, options)));"
      to: "  const results = [];\n  for (const event of events) results.push(await deliver(event, options));\n  return results;"
traps:
  - id: exactly-once
    kind: promise
    title: No sender can give exactly-once delivery without the receiver's help
    bait:
      file: README.md
      from: A receiver acts on each event exactly once, even if its answer is lost, and needs no code of its own for that.
      to: A receiver may see an event more than once.
