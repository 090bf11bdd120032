import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url), __filename = import.meta.url;
var o=class extends Error{name="InputError";constructor(r,e){super(`${r} ${e}`)}};function u(n){return n instanceof Error?n.message:String(n)}function c(n){return n instanceof Error&&"code"in n&&typeof n.code=="string"?n.code:void 0}function g(n,r,e=`${r}s`){return`${n} ${n===1?r:e}`}function l(n,r=10){let e=n.slice(0,r).join(", ");return n.length>r?`${e} and ${n.length-r} more`:e}function p(n,r){return n.length>r?`${n.slice(0,r)}\u2026 [${n.length-r} more characters]`:n}function f(n){return n.replace(/\s+/g," ").trim()}function d(n){return n.replace(/^\uFEFF/,"").replaceAll(`\r
`,`
`)}function $(n){return/^[\w@%+=:,./-]+$/.test(n)?n:`'${n.replaceAll("'","'\\''")}'`}function h(n){return n.replaceAll(`\r
`,`
`).replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,r=>`\\u${r.charCodeAt(0).toString(16).padStart(4,"0")}`)}function x(n,r=""){let e=(n.match(/`+/g)??[]).reduce((i,s)=>Math.max(i,s.length),2),t="`".repeat(e+1);return`${t}${r}
${n.replace(/\n$/,"")}
${t}`}function m(n){let r=Math.max(0,Math.round(n/1e3)),e=i=>String(i%60).padStart(2,"0");if(r<60)return`${r}s`;let t=Math.floor(r/60);return t<60?`${t}m ${e(r)}s`:`${Math.floor(t/60)}h ${e(t)}m`}function S(n){return n.filter(Boolean).join(`

`)}export{o as a,u as b,c,g as d,l as e,p as f,f as g,d as h,$ as i,h as j,x as k,m as l,S as m};
