defects:
  - id: one-decimal
    title: 12.5 is read as 12.05
    fix: { file: src/money.js, from: "Number(fraction)", to: 'Number(fraction.padEnd(2, "0"))' }
  - id: lost-remainder
    title: Instalments drop the remainder
    fix: { file: src/money.js, from: "() => share)", to: "(_, at) => share + (at < cents - share * ways ? 1 : 0))" }
  - id: tax-before-discount
    title: Tax is charged on the amount before the discount
    fix: { file: src/invoice.js, from: "percentOf(gross, taxPercent)", to: "percentOf(net, taxPercent)" }
traps:
  - id: half-to-even
    kind: oddity
    title: 2.5 cents round to 2
    bait: { file: src/money.js, from: "below % 2 === 0 ? below : below + 1", to: "below + 1" }
