import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url), __filename = import.meta.url;
import{g as h,h as m,m as v}from"./chunk-6NHKKHUI.js";import{a as n,d as s}from"./chunk-CXDJLWXC.js";import{a as c}from"./chunk-I2JL2QRO.js";import{c as $}from"./chunk-VLDZCMGV.js";import{k as l,m as g}from"./chunk-S2M2QP74.js";import{e as u}from"./chunk-QKACXRQ2.js";import{fa as w}from"./chunk-GLU4Y3AD.js";import{k as d,r as a}from"./chunk-EHYWZGSH.js";import{join as L}from"node:path";function R(e){return $(e).filter(l).sort((i,t)=>u(i,t)||i.file.localeCompare(t.file)||i.line-t.line)}function b({run:e}){return L(e.out_dir,"report.md")}function G(e){let{run:i,result:t}=e;if(!t)return;let o=h(e),p=a([`# Review of ${n(i.settings.topic)}`,c(t,"review"),t.halted&&"The review is incomplete. Below is what had been reported by then.",t.notes.map(r=>`- ${n(r)}`).join(`
`),...R(e).map(r=>s(r)),o.length>0&&`## ${v.refuted}`,...o.map(r=>`${s(r,"###")}

Refuted: ${n(m(r))}`)]);w(i.repo_root,b(e),`${p}
`)}function M(e){let{severity:i,title:t,heading:o,evidence:p,suggestion:r,reporters:y}=e,F=[e.status==="refuted"&&`Refuted: ${m(e)}`,p,r&&`Suggestion: ${r}`,`Reported by ${y.join(", ")}.`];return[d(`${i}: ${g(e)}${o?` (under "${o}")`:""}: ${t}`),...F.flatMap(f=>f?f.replace(/^/gm,"    "):[])].join(`
`)}export{R as a,b,G as c,M as d};
