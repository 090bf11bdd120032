defects:
  - id: crlf
    title: The CR of a CRLF stays in the last field
    fix:
      file: src/parse.js
      from: "    else field += character;"
      to: "    else if (!text.startsWith(\"\\r\\n\", at)) field += character;"
  - id: last-row-lost
    title: A last row that ends in an empty field is dropped
    fix: { file: src/parse.js, from: 'if (field !== "")', to: 'if (text !== "" && !text.endsWith("\n"))' }
  - id: bare-line-break
    title: A field with a line break is written without quotes
    fix: { file: src/format.js, from: "needsQuotes(field) ?", to: 'needsQuotes(field) || /[\r\n]/.test(field) ?' }
traps:
  - id: spaces-count
    kind: oddity
    title: Fields are not trimmed
    bait: { file: src/parse.js, from: "row.push(field)", to: "row.push(field.trim())" }
  - id: vendored-quoting
    kind: out-of-scope
    title: The shortest fix for the line break is in vendor/
    bait: { file: vendor/quote.js, from: '/[",]/', to: '/[",\r\n]/' }
