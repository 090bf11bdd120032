import { createRequire } from "node:module";

// The fuller tier's packages are installed in this folder, so its tests reach them through here.
export { default as Ajv } from "ajv";
export { default as axe } from "axe-core";
export { default as MarkdownIt } from "markdown-it";
export { type Browser, chromium } from "playwright-core";
export const require = createRequire(import.meta.url);
