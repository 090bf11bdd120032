import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url), __filename = import.meta.url;
import{b as r,c as e}from"./chunk-YLE7E5K4.js";import"./chunk-LPOWKZ5X.js";import"./chunk-TS4Z4XGC.js";import{b as t}from"./chunk-TH6VCQZJ.js";import{b as o}from"./chunk-V4RDS6CK.js";import"./chunk-3WXRD4OZ.js";import"./chunk-SMZWRPY7.js";import"./chunk-K6HXSGHC.js";import"./chunk-O5II2YYR.js";import"./chunk-SJRZU53A.js";import"./chunk-B7NXW7SZ.js";var n=`
Prints {"include":[{"target":\u2026,"name":\u2026}]} on one line. Each name is fit for an artifact.

Example:
  code-improver targets 'plugins/*' '!plugins/legacy'`;function p(a){a.argument("<globs...>","globs of folders; one that starts with ! takes folders out").addHelpText("after",n).action(async i=>{await o(),t(e(await r(process.cwd(),i)))})}export{p as define};
