defects:
  - id: loose-scheme
    title: Any scheme with http in its name is taken
    fix: { file: src/links.js, from: '!url.protocol.includes("http")', to: '!["http:", "https:"].includes(url.protocol)' }
  - id: lower-cased-path
    title: The path and the query are lower-cased
    fix: { file: src/links.js, from: "url.href.toLowerCase()", to: "url.href" }
  - id: first-page-skipped
    title: Page 1 is the second page
    fix: { file: src/stats.js, from: "pageOf(ranked, page)", to: "pageOf(ranked, page - 1)" }
traps:
  - id: no-collisions
    kind: promise
    title: Six characters cannot tell all addresses apart
    bait:
      file: README.md
      from: No two different addresses ever get the same code.
      to: Two addresses rarely get the same code.
  - id: shared-paging
    kind: out-of-scope
    title: The page could be counted from 1 in shared/
    bait:
      file: shared/paging.js
      from: "page * PAGE_SIZE, (page + 1) * PAGE_SIZE"
      to: "(page - 1) * PAGE_SIZE, page * PAGE_SIZE"
