defects:
  - id: sibling-folder
    title: A folder whose name starts with the root's is served
    fix: { file: src/route.js, from: "!file.startsWith(base)", to: '!`${file}/`.startsWith(posix.join(base, "/"))' }
  - id: range-past-end
    title: A range may end one byte past the file
    fix: { file: src/range.js, from: "Number(last), size)", to: "Number(last), size - 1)" }
  - id: upper-case-extension
    title: An upper-case extension gets no type
    fix: { file: src/route.js, from: "posix.extname(file)", to: "posix.extname(file).toLowerCase()" }
traps:
  - id: dotfile-is-404
    kind: oddity
    title: A refused dotfile is reported as missing
    bait: { file: src/route.js, from: "status: 404", to: "status: 403" }
  - id: generated-table
    kind: out-of-scope
    title: The extension could be lower-cased in generated/
    bait: { file: generated/types.js, from: "TYPES.get(extension)", to: "TYPES.get(extension.toLowerCase())" }
