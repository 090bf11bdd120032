defects:
  - id: read-is-no-use
    title: Reading an entry does not make it the most recently used
    fix:
      file: src/cache.js
      from: "    return entry.value;"
      to: "    this.#entries.delete(key);\n    this.#entries.set(key, entry);\n    return entry.value;"
  - id: falsy-miss
    title: A cached 0, false, null or empty string is loaded again
    fix: { file: src/loader.js, from: "if (cached)", to: "if (cached !== undefined)" }
  - id: failure-sticks
    title: A failed load is handed to every later caller
    fix: { file: src/loader.js, from: "fill(key));", to: "fill(key).finally(() => underWay.delete(key)));" }
traps:
  - id: fixed-expiry
    kind: oddity
    title: An entry in constant use still expires
    bait:
      file: src/cache.js
      from: "    return entry.value;"
      to: "    entry.expires = this.now() + this.ttlMs;\n    return entry.value;"
