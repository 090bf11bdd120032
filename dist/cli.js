#!/usr/bin/env node
import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url), __filename = import.meta.url;
import{createRequire as o}from"node:module";var t=process.argv.slice(2);async function r(){let[a,...s]=t;if(a!=="status"||s.some(i=>i!=="--json"))return!1;let{showQuickly:e}=o(import.meta.url)("./status.cjs");return e(s.length>0)}await r()||await(await import("./chunks/main-JHHSC6TE.js")).main(t);
