import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url), __filename = import.meta.url;
import{b as r,c as e}from"./chunk-6TMT52FF.js";import"./chunk-QHCH25GI.js";import{b as o}from"./chunk-SZAILP2F.js";import"./chunk-HQG2XEKV.js";import"./chunk-K725QWY6.js";import"./chunk-J4CIJBTP.js";import"./chunk-GLU4Y3AD.js";import"./chunk-L4Z3JGG6.js";import"./chunk-TAEQIV4H.js";import{c as t}from"./chunk-U65XYODX.js";import"./chunk-EHYWZGSH.js";var n=`
Prints {"include":[{"target":\u2026,"name":\u2026}]} on one line. Each name is fit for an artifact.

Example:
  code-improver targets 'plugins/*' '!plugins/legacy'`;function p(a){a.argument("<globs...>","globs of folders; one that starts with ! takes folders out").addHelpText("after",n).action(async i=>{await o(),t(e(await r(process.cwd(),i)))})}export{p as define};
