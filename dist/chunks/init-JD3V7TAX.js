import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url), __filename = import.meta.url;
import{a as u}from"./chunk-FPT655NY.js";import"./chunk-NDEBUVLP.js";import{K as l}from"./chunk-HVTXKTTO.js";import{a as f,d as h}from"./chunk-J3B3RKD7.js";import"./chunk-RUKKO6P3.js";import{a as p}from"./chunk-SZAILP2F.js";import"./chunk-SFGX5CC4.js";import"./chunk-CAE33VXY.js";import"./chunk-CV6WJD55.js";import"./chunk-HQG2XEKV.js";import{a as v}from"./chunk-T7DWIABU.js";import{n as d}from"./chunk-K725QWY6.js";import"./chunk-J4CIJBTP.js";import{H as c}from"./chunk-GLU4Y3AD.js";import{a}from"./chunk-L4Z3JGG6.js";import"./chunk-TAEQIV4H.js";import{c as s}from"./chunk-U65XYODX.js";import{e as E}from"./chunk-EHYWZGSH.js";import{lstatSync as x}from"node:fs";import{join as $}from"node:path";var y=E(v(),1);var C=`## Settings for code-improver. Each key is also a flag, spelled with dashes, and the flag wins.
## Commit this file: the commands in it are trusted as they stand at HEAD.
## A SPEC is ${l}.
## A model is one vendor's: opus as the reviewer_model leaves Codex on its own default, and codex:<model> chooses another.
## The values that are commented out are examples.
`;function g(o){let r=d.map(e=>{let{key:t,example:w=e.valueName?e.default:!e.default}=e,n=h(e),i=t==="check"&&o!==null,m=(0,y.stringify)({[t]:i?[o]:w},{lineWidth:0});return`## ${`${n.charAt(0).toUpperCase()}${n.slice(1)}.`}
${i?m:m.replace(/^(?=.)/gm,"# ")}`});return[C,...r].join(`
`)}function D(o){o.addHelpText("after",`
Example:
  code-improver init && git add .code-improver.yaml`).action(async()=>{let r=(await p(process.cwd()))?.root??process.cwd(),e=$(r,f);if(x(e,{throwIfNoEntry:!1}))throw new a(`${e} exists already.`,"Edit it, or move it away to start anew.");let t=await u(r);c(e,g(t)),s(`Wrote ${e}.`,t?`Proposed check: ${t}`:"No test command was found: name yours under `check`.","Read it and commit it. Commands in it run only as committed.")})}export{D as define};
