import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url), __filename = import.meta.url;
import{b as r,c as e}from"./chunk-PTQOLUUW.js";import"./chunk-RAN4JKGG.js";import"./chunk-TS4Z4XGC.js";import{b as t}from"./chunk-US5HL4YK.js";import{b as o}from"./chunk-VI7XLIYA.js";import"./chunk-OGF3N3F4.js";import"./chunk-PRSAGPHO.js";import"./chunk-LOBWLFJC.js";import"./chunk-V2ZTDMK6.js";import"./chunk-OJQOTNAC.js";import"./chunk-B7NXW7SZ.js";var n=`
Prints {"include":[{"target":\u2026,"name":\u2026}]} on one line. Each name is fit for an artifact.

Example:
  code-improver targets 'plugins/*' '!plugins/legacy'`;function p(a){a.argument("<globs...>","globs of folders; one that starts with ! takes folders out").addHelpText("after",n).action(async i=>{await o(),t(e(await r(process.cwd(),i)))})}export{p as define};
