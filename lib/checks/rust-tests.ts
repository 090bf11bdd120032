/** Comments and literals, whose braces do not count, and the marks that begin and end an item. */
const TOKEN =
  /\/\/.*|\/\*[\s\S]*?\*\/|\b[bc]?r(#*)"[\s\S]*?"\1|"(?:\\[\s\S]|[^"\\])*"|'(?:\\.[^'\n]*|[^'\\])'|#\[\s*(?:cfg\(\s*(?:all\(\s*)?test\b[^\]]*|(?:\w+::)*test\s*)\]|[{}[\]();]/gu;

/** A Rust file in two parts: its top-level items that exist only for tests, and the rest. */
export function splitRust(text: string): { code: string; tests: string } {
  const parts = { code: "", tests: "" };
  let [depth, taken, itemStart, isTest] = [0, 0, 0, false];
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token.startsWith("#[")) isTest ||= depth === 0;
    else if ("{[(".includes(token)) depth += 1;
    else if ("}])".includes(token)) depth -= 1;
    // `#![…]` speaks of the file, and is no part of the item that follows it.
    const endsHeader = depth === 0 && token === "]" && /#!\[[^#]*$/.test(text.slice(itemStart, index)) && !isTest;
    const endsItem = token === ";" || (token === "}" && !/^\s*;/.test(text.slice(index + 1, index + 20)));
    if (depth > 0 || !(endsItem || endsHeader)) continue;
    if (isTest) {
      parts.code += text.slice(taken, itemStart);
      parts.tests += text.slice(itemStart, index + 1);
      taken = index + 1;
    }
    [itemStart, isTest] = [index + 1, false];
  }
  parts.code += text.slice(taken);
  return parts;
}

/** One version's code with another's inline tests. */
export function withRustTests(codeFrom: string, testsFrom: string): string {
  return `${splitRust(codeFrom).code}\n${splitRust(testsFrom).tests}\n`;
}
