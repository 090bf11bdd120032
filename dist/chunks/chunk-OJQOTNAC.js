import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url), __filename = import.meta.url;
var o=class extends Error{name="InputError";constructor(r,t){super(`${r} ${t}`)}};function a(n){return n instanceof Error?n.message:String(n)}function g(n){return n instanceof Error&&"code"in n&&typeof n.code=="string"?n.code:void 0}function u(n,r,t=`${r}s`){return`${n} ${n===1?r:t}`}function p(n,r=10){let t=n.slice(0,r).join(", ");return n.length>r?`${t} and ${n.length-r} more`:t}function f(n,r){if(n.length<=r)return n;let t=n.slice(0,r).replace(/[\uD800-\uDBFF]$/,"");return`${t}\u2026 [${u(n.length-t.length,"more character")}]`}function d(n){return n.replace(/\s+/g," ").trim()}function $(n){return n.replace(/^\uFEFF/,"").replaceAll(`\r
`,`
`)}function h(n){return/^[\w@%+=:,./-]+$/.test(n)?n:`'${n.replaceAll("'","'\\''")}'`}function c(n){return n.replaceAll(`\r
`,`
`).replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,r=>`\\u${r.charCodeAt(0).toString(16).padStart(4,"0")}`)}function x(n,r=2){return`${c(JSON.stringify(n,null,r))}
`}function m(n,r=""){let t=(n.match(/`+/g)??[]).reduce((i,s)=>Math.max(i,s.length),2),e="`".repeat(t+1);return`${e}${r}
${n.replace(/\n$/,"")}
${e}`}function S(n){let r=Math.max(0,Math.round(n/1e3)),t=i=>String(i%60).padStart(2,"0");if(r<60)return`${r}s`;let e=Math.floor(r/60);return e<60?`${e}m ${t(r)}s`:`${Math.floor(e/60)}h ${t(e)}m`}function y(n){return n.filter(Boolean).join(`

`)}function b(n){try{return JSON.parse(n)}catch{return}}export{o as a,a as b,g as c,u as d,p as e,f,d as g,$ as h,h as i,c as j,x as k,m as l,S as m,y as n,b as o};
