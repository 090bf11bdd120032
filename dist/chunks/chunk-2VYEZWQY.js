import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url), __filename = import.meta.url;
import{a as D,b as be,c as ye,d as ve,e as Fe}from"./chunk-G2446RRP.js";import{a as _,b as Re}from"./chunk-ITLT6C3Z.js";import{a as y}from"./chunk-IM2FUXR2.js";import{a as L}from"./chunk-ZXEK5NI3.js";import{c as me}from"./chunk-SSPLKJYN.js";import{a as Me}from"./chunk-CINZEKOK.js";import{b as de,e as ke,h as Oe}from"./chunk-DP5IR54J.js";import{f as Te}from"./chunk-HUQMTS7B.js";import{D as $e,E as we,S as xe,U as Le,W as Se,c as K,h as X,j as Z,k as ee,l as te,m as re,n as F,o as v,p as $,q as j,r as h,s as oe,t as ie,u as se,v as ne,w as ae,x as le}from"./chunk-6NHKKHUI.js";import{b as O,c as E,e as M,f as Y}from"./chunk-I2JL2QRO.js";import{b as B,c as Q,f as J,l as T}from"./chunk-VLDZCMGV.js";import{H as ge,Y as he,n as V}from"./chunk-S2M2QP74.js";import{a as R,h as I}from"./chunk-QKACXRQ2.js";import{$ as q,K as pe,U as ce,V as x,X as fe,aa as ue,sa as N}from"./chunk-GLU4Y3AD.js";import{a as b}from"./chunk-L4Z3JGG6.js";import{h as S,j as W,m as k,n as G,o as g,q as U,r as H}from"./chunk-EHYWZGSH.js";var w=class{constructor(t){this.source=t}source};function s(e,...t){return new w(e.map((r,i)=>r+qe(t[i])).join(""))}function qe(e){if(e instanceof w)return e.source;if(e===!1||e===null||e===void 0)return"";if(typeof e=="object")return e.map(qe).join("");let t=r=>`&#${r.charCodeAt(0)};`;return G(k(String(e)).replace(/[&<>"']/g,t),t)}var rt=1e3,ot=5,it={reported:"Reported",fixed:"Verdict: fixed",rejected:"Verdict: rejected","needs-decision":"Verdict: needs a decision",resolved:"Ruling: resolved","still-open":"Ruling: still open",proof:"Proof",parked:"Parked",reopened:"Reopened","rolled-back":"Rolled back",decided:"Decided",refuted:"Refuted",upheld:"Not refuted",unverified:"Could not be verified"};function _e(e,t,r){let i=F.filter(o=>e[o].length>0).map(o=>{let a=e[o],l=a.slice(0,rt).map((m,c)=>st(m,t,r,o==="blocking"&&c<ot)),n=a.length-l.length;return s`<h3>${re[o]} <span class="count">${a.length}</span></h3>
<div class="stack">${l}</div>${n>0&&s`<p class="quiet">${n} more are in the JSON report.</p>`}`});return i.length>0?s`${i}`:s`<p class="quiet">No finding was reported.</p>`}function st(e,t,r,i){let{severity:o,title:a,evidence:l,suggestion:n,proof:m,status:c}=e,p=c==="parked"?"ask":c==="resolved"&&K(e)?"good":"";return s`<details class="finding"${i&&s` open`}><summary>
<span class="severity ${o}">${o}</span>
<span class="what"><b>${a}</b><small><code>${V(e)}</code> · ${e.class}</small></span>
<span class="tag ${p}">${oe(e)}</span></summary>
<div class="body">${l&&s`<h4>Evidence</h4><p class="words">${l}</p>`}
${n&&s`<h4>Suggestion</h4><p class="words">${n}</p>`}
<h4>History</h4><ol class="history">${e.history.map(f=>nt({...f,by:r(f.by)},t))}</ol>
${m&&m.pins.length>0&&s`<p class="quiet">Tests tried as proof (${m.result}): <code>${m.pins.join(", ")}</code></p>`}
<p class="quiet">Id: <code>${e.id}</code></p></div></details>`}function nt({run:e,round:t,event:r,by:i,text:o},a){let l=[a(e)??[],t>0?`round ${t}`:"before the first review"].flat().join(", ");return s`<li class="${r}"><b>${it[r]}</b> <small>${l} · ${i}</small>${r!=="reported"&&s`<p class="words">${o}</p>`}</li>`}var Ie=`
.question{margin-bottom:1rem;border-left:5px solid var(--ask)}
.question h3{margin:0 0 .5rem;font-size:1.1rem}
.question p+p{margin-top:.5rem}
.options{display:grid;gap:.5rem;padding-left:1.4rem}
.options b{display:block}
.advice{padding:.6rem .9rem;border-radius:8px;background:var(--sunk)}
.question summary{margin:.75rem -1rem 0}
.question dt{margin-top:.6rem;color:var(--quiet);font-size:.86rem}
.state{margin-bottom:1rem}
.worse{border-left:5px solid var(--bad)}
.question pre,.answers pre,.state pre{margin:.3rem 0 .6rem;padding:.6rem .9rem;border-radius:8px;background:var(--sunk);white-space:pre-wrap}
.answers h3{margin:0 0 .5rem}
`;function Ee({questions:e,answers:t,message:r}){if(e.length===0)return s`<p class="card words">${r}</p>`;let i=t.map(({how:o,command:a})=>s`<p>${o}:</p><pre>${a}</pre>`);return s`${e.map(at)}<div class="card answers"><h3>How to answer</h3>${i}</div>`}function at({title:e,why:t,options:r,advice:i,evidence:o}){let a=r.map(n=>s`<li class="words"><b>${de(n)}</b>${n.consequence}</li>`),l=o.map(({label:n,text:m,is_diff:c})=>s`<dt>${n}</dt><dd class="words">${c?s`<pre>${m}</pre>`:m}</dd>`);return s`<article class="card question"><h3>${e}</h3>${t.map(n=>s`<p class="words">${n}</p>`)}
<h4>Options</h4><ol class="options">${a}</ol>
${i&&s`<h4>The fixer's advice</h4><p class="advice words">${i}</p>`}
${l.length>0&&s`<details open><summary>Evidence</summary><dl>${l}</dl></details>`}</article>\n`}var je=2e3,lt=20;function Ne({run:e},t){let r=new Set(e.unread_files),i={"Not read as they now stand":e.unread_files,Read:t?.filter(({path:l,why:n})=>n===null&&!r.has(l)).map(({path:l})=>l)??[],"Left out":t?.filter(({why:l})=>l!==null).map(({path:l,why:n})=>`${l} (${n})`)??[]},o=Object.entries(i).filter(([,l])=>l.length>0).map(([l,n])=>{let m=n.length-je;return s`<details${n.length<=lt&&s` open`}><summary><b>${l}</b><span class="count">${S(n.length,"file")}</span></summary>
<div class="body"><code class="words">${n.slice(0,je).join(`
`)}</code>${m>0&&s`<p class="quiet">And ${m} more.</p>`}</div></details>`}),a=t?"A file counts as read when a review that named it has finished.":e.settings.in_parts.includes(!0)||e.settings.review?"The full list is kept only where the run was made.":"The reviewer was given the whole target in one call, so which files it read is not known. Use --split for a record.";return s`<p class="quiet">${a}</p>${o.length>0&&s`<div class="stack">${o}</div>`}`}var dt=4e3,mt=1e3,pt="diff --git ",ct=/^@@ -(\d+)(?:,\d+)? \+(\d+)/;function De(e){let t=[],r=null;for(let i of e.split(/\r?\n/)){let o=t.at(-1)?.lines,a=ct.exec(i);i.startsWith(pt)?(t.push({name:xe(i),lines:[]}),r=null):a?(r={old:Number(a[1]),new:Number(a[2])},o?.push({kind:"gap",number:null,text:i})):r?i.startsWith("+")?o?.push({kind:"add",number:r.new++,text:i}):i.startsWith("-")?o?.push({kind:"del",number:r.old++,text:i}):i.startsWith(" ")&&(r.old+=1,o?.push({kind:"same",number:r.new++,text:i})):/^((new|deleted) file mode|(old|new) mode|GIT binary patch)/.test(i)&&o?.push({kind:"gap",number:null,text:i})}return t}function z(e){let t=r=>e.filter(({kind:i})=>i===r).length;return s`<span class="tally"><span class="plus">+${t("add")}</span> <span class="minus">−${t("del")}</span></span>`}function ze(e){let t=dt;return s`${e.map(({name:r,lines:i})=>{let o=i.slice(0,t);return t-=o.length,s`<figure class="diff"><figcaption><code>${r}</code>${z(i)}</figcaption>${o.map(({kind:a,number:l,text:n})=>s`<div class="${a}"><span>${l}</span><code>${W(n,mt)}</code></div>`)}${o.length<i.length&&s`<p>${i.length-o.length} more lines are in the round's diff file.</p>`}</figure>`})}`}var Ae=({open:e})=>R.reduce((t,r)=>t+e[r],0),ft=(e,t)=>[t(e.run)??[],E(e)].flat().join(", ");function Ce(e,t){let r=e.reduce((o,a)=>Math.max(o,Ae(a)),1),i=e.map((o,a)=>{let l=R.filter(n=>o.open[n]>0).map(n=>{let m=o.open[n]/r;return s`<span class="part ${n}" style="--share:${m.toFixed(4)}">${m>=.1&&o.open[n]}</span>`});return s`<li><a href="#round-${a+1}">
<span class="bar" role="img" aria-label="${O(o)}" title="${O(o)}"><b>${Ae(o)}</b>${l}</span>
<span class="name">${E(o)}<small>${t(o.run)}</small></span></a></li>`});return s`<div class="card"><ol class="chart">${i}</ol>
<p class="legend">${R.map(o=>s`<span><i class="part ${o}"></i>${o}</span>`)}</p></div>`}function Pe(e,t){return s`<div class="stack">${e.map((r,i)=>{let{fix:o,diff:a}=r,l=De(a??""),n=s`<span class="what"><b>${ft(r,t)}</b><small>${O(r)}</small></span>`;if(!o)return s`<div class="row" id="round-${i+1}">${n}<span class="tag">review only</span></div>`;let m=a===null?"Its diff is not beside this ledger.":"There is no change to show.";return s`<details id="round-${i+1}" open><summary>${n}
${o.rolled_back&&s`<span class="tag bad">rolled back</span>`}${l.length>0&&z(l.flatMap(({lines:c})=>c))}</summary>
<div class="body"><p class="quiet">The fixer was given ${S(o.ids.length,"finding")}. ${l.length===0&&m}</p>${ze(l)}</div></details>`})}</div>`}var ut=`color-scheme:light;--page:#f6f7f9;--card:#fff;--sunk:#f1f3f6;--line:#d9dee5;--ink:#1b2230;--quiet:#535e70;
--link:#1a56c4;--good:#12693b;--bad:#b3202c;--ask:#6a3fc0;--warn:#8a4b00;--add:#e3f7e9;--del:#fdeaea;--on:#fff;
--critical:#a3162f;--major:#a86200;--minor:#2a68b8;--info:#616c7d;`,We=`color-scheme:dark;--page:#0f131a;--card:#181e28;--sunk:#121720;--line:#2d3644;--ink:#e5e9f0;--quiet:#a3aebf;
--link:#8ab6ff;--good:#63d394;--bad:#ff8f96;--ask:#c0a4ff;--warn:#f2b65f;--add:#12301f;--del:#3b1a1f;--on:#10141b;
--critical:#ff7d8f;--major:#f7ab5e;--minor:#7db3f5;--info:#a3aebf;`,Ge=`
:root{${ut}}
@media (prefers-color-scheme:dark){:root:not(:has(#theme-light:checked)){${We}}}
:root:has(#theme-dark:checked){${We}}
*{box-sizing:border-box}
body{max-width:62rem;margin:0 auto;padding:1rem 1.25rem 4rem;background:var(--page);color:var(--ink);
  font:15px/1.5 system-ui,sans-serif;overflow-wrap:anywhere}
code,pre{font:.86rem/1.55 ui-monospace,SFMono-Regular,Menlo,Consolas,monospace}
h1{margin:0;font-size:1.65rem;line-height:1.25;color:var(--tone)}
h2{margin:2.5rem 0 .75rem;font-size:1.2rem}
h3{margin:1.25rem 0 .5rem;font-size:.95rem}
h4{margin:1rem 0 .3rem;font-size:.74rem;letter-spacing:.06em;text-transform:uppercase;color:var(--quiet)}
p,dl,dd,ol,figure{margin:0}
a{color:var(--link)}
small,.quiet{color:var(--quiet);font-size:.86rem}
.quiet{margin:.6rem 0}
.words{white-space:pre-wrap}
:focus-visible,label:has(:focus-visible){outline:2px solid var(--link);outline-offset:2px}

header{display:flex;gap:1rem;align-items:center;justify-content:space-between;margin-bottom:1rem}
.themes{display:flex;flex:none;padding:2px;border:1px solid var(--line);border-radius:8px;font-size:.82rem}
.themes label{position:relative;padding:.2rem .65rem;border-radius:6px;color:var(--quiet)}
.themes label:has(:checked){background:var(--line);color:var(--ink)}
.themes input{position:absolute;inset:0;width:100%;height:100%;margin:0;opacity:0;cursor:pointer}
nav{display:flex;flex-wrap:wrap;gap:.4rem 1.4rem;margin-top:1rem;font-size:.9rem}

.card,.stack,.outcome{background:var(--card);border:1px solid var(--line);border-radius:10px}
.card{padding:1rem 1.25rem}
.outcome{--tone:var(--quiet);padding:1.4rem 1.5rem;border-top:5px solid var(--tone)}
.converged{--tone:var(--good)}.capped{--tone:var(--warn)}.escalation{--tone:var(--ask)}.halted{--tone:var(--bad)}
.outcome>p{margin-top:.35rem}
.figures{display:grid;grid-template-columns:repeat(auto-fit,minmax(8rem,1fr));gap:.75rem;margin-top:1.25rem}
.figures dt{color:var(--quiet);font-size:.82rem}
.figures dd{font-size:1.5rem;font-weight:600;line-height:2.2rem}
.figures .vague{font-size:1rem;font-weight:400}
.notes{margin:1.25rem 0 0;padding:1rem 0 0 1.1rem;border-top:1px solid var(--line)}

.critical{--level:var(--critical)}.major{--level:var(--major)}.minor{--level:var(--minor)}.info{--level:var(--info)}
.chart{display:flex;justify-content:safe center;padding:4px;overflow-x:auto;list-style:none}
.chart li{flex:1 0 4.5rem;max-width:10rem}
.chart a{display:block;height:100%;border-radius:6px;color:inherit;text-align:center;text-decoration:none}
.chart a:hover{background:var(--sunk)}
.bar{display:flex;flex-direction:column;align-items:center;justify-content:end;gap:1px;height:12.5rem;
  border-bottom:1px solid var(--quiet)}
.part{background:var(--level);color:var(--on);print-color-adjust:exact}
.bar .part{display:grid;place-content:center;width:min(3.5rem,70%);height:max(2px,calc(var(--share)*10rem));
  border-radius:3px;font-size:.75rem;line-height:1}
.name{display:grid;padding:.35rem .2rem;font-size:.86rem}
.legend{display:flex;flex-wrap:wrap;gap:1.1rem;justify-content:center;margin-top:.5rem;color:var(--quiet);font-size:.82rem}
.legend i{display:inline-block;width:.7rem;height:.7rem;margin-right:.35rem;border-radius:2px}

.count{margin-left:.2rem;color:var(--quiet);font-weight:400}
.stack>*+*{border-top:1px solid var(--line)}
summary,.row{display:flex;flex-wrap:wrap;gap:.3rem .8rem;align-items:center;padding:.65rem 1rem;border-radius:9px}
summary{cursor:pointer;list-style:none}
summary::-webkit-details-marker{display:none}
summary:hover{background:var(--sunk)}
summary::before,.row::before{content:"";flex:none;width:.45rem;height:.45rem}
summary::before{border:solid var(--quiet);border-width:0 2px 2px 0;rotate:-45deg}
[open]>summary::before{rotate:45deg}
.what{display:grid;flex:1 1 12rem}
.what b{font-weight:600}
.what code{font-size:.8rem}
.severity{flex:none;width:4.3rem;border-radius:5px;background:var(--level);color:var(--on);font-size:.76rem;
  font-weight:600;line-height:1.8;text-align:center;print-color-adjust:exact}
.tag{padding:.05rem .6rem;border:1px solid;border-radius:1rem;color:var(--quiet);font-size:.78rem}
.good,.plus{color:var(--good)}.bad,.minus{color:var(--bad)}.ask{color:var(--ask)}
.body{padding:0 1rem .6rem 2.25rem}
.body>:first-child{margin-top:.2rem}
.history{padding:0;list-style:none}
.history li{--dot:var(--quiet);position:relative;margin-left:.3rem;padding:0 0 .6rem 1.1rem;border-left:2px solid var(--line)}
.history small{margin-left:.4rem}
.history li:last-child{padding-bottom:0;border-color:transparent}
.history li::before{content:"";position:absolute;top:.3rem;left:-8px;width:8px;height:8px;border:3px solid var(--card);
  border-radius:50%;background:var(--dot)}
.history .resolved{--dot:var(--good)}.history :is(.fixed,.proof){--dot:var(--link)}
.history :is(.still-open,.reopened,.rolled-back){--dot:var(--bad)}
.history :is(.parked,.needs-decision,.decided){--dot:var(--ask)}

.tally{flex:none;font-size:.86rem;font-variant-numeric:tabular-nums}
.diff{margin:.6rem 0;overflow:hidden;border:1px solid var(--line);border-radius:8px}
.diff figcaption,.diff p{display:flex;gap:1rem;justify-content:space-between;padding:.4rem .75rem;background:var(--sunk)}
.diff figcaption{border-bottom:1px solid var(--line)}
.diff div{display:grid;grid-template-columns:3.4rem 1fr}
.diff div span{padding-right:.8rem;color:var(--quiet);font-size:.75rem;line-height:1.34rem;text-align:right;user-select:none}
.diff div code{white-space:pre-wrap;tab-size:4}
.add{background:var(--add)}.del{background:var(--del)}.gap{color:var(--quiet)}

table{width:100%;border-collapse:collapse;font-size:.88rem}
th{color:var(--quiet);font-weight:500;text-align:left}
th,td{padding:.35rem .5rem;white-space:nowrap}
td{border-top:1px solid var(--line)}
.by{white-space:normal}
.number{text-align:right;font-variant-numeric:tabular-nums}
.meter{display:inline-block;width:calc(var(--share)*5rem);height:.45rem;margin-right:.5rem;border-radius:2px;
  background:var(--link);opacity:.5}
.time{display:inline-block;min-width:3.6rem}
.facts{display:grid;grid-template-columns:max-content 1fr;gap:.45rem 1.5rem}
.facts dt{color:var(--quiet)}

@media (max-width:40rem){h1{font-size:1.3rem}.outcome{padding:1rem}.body{padding-left:1rem}.by,.meter{display:none}.card{padding:.6rem}th,td{padding:.35rem .25rem}}
@media print{.themes,nav{display:none}::details-content{content-visibility:visible}}
`;var gt="default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";function Ue(e,t,r=null){let{run:i}=e,o=ee(e),a=p=>o.includes(p)?o.length>1?`Run ${o.indexOf(p)+1}`:null:"An earlier series",l=v(e),n=e.result?.escalation,m=[{id:"questions",title:"Questions for you",body:n&&Ee(n)},{id:"progress",title:"Open findings by round",body:t.length>0&&Ce(t,a)},{id:"findings",title:"Findings",body:$(e)&&_e(l,a,p=>B(i.settings,p))},{id:"files",title:"Files read",body:i.settings.mode!=="plan"&&$(e)&&Ne(e,r)},{id:"decisions",title:"Decisions",body:yt(e)},{id:"rounds",title:"Rounds",body:t.length>0&&Pe(t,a)},{id:"cost",title:"Cost and time",body:vt(i)},{id:"settings",title:"Settings",body:$t(e)}].filter(({body:p})=>p),c=["Auto","Light","Dark"].map((p,f)=>s`<label><input type="radio" name="theme" id="theme-${p.toLowerCase()}"${f===0&&s` checked`}>${p}</label>`);return s`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="${gt}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${j(i)}: ${h(e)}</title><style>${new w(Ge+Ie)}</style></head>
<body><header><p><b>code-improver</b> · ${i.settings.mode} · <code>${j(i)}</code></p>
<div class="themes" role="radiogroup" aria-label="Theme">${c}</div></header>
<main>${ht(e)}${bt(e,l)}
<nav aria-label="Sections">${m.map(({id:p,title:f})=>s`<a href="#${p}">${f}</a>`)}</nav>
${m.map(({id:p,title:f,body:d})=>s`<section id="${p}"><h2>${f}</h2>${d}</section>\n`)}</main></body></html>
`.source}function ht({result:e}){if(!e?.tree_state)return!1;let[t,...r]=e.tree_state.summary.split(`
`),i=e.tree_state.way_back?.command,o=r.map(a=>a.trim()===i?s`<pre>${i}</pre>`:s`<p class="words">${a}</p>`);return s`<div class="card state${e.tree_state.may_be_worse&&" worse"}"><p><b>${t}</b></p>${o}</div>`}function bt(e,{blocking:t,minor:r,fixed:i}){let{run:o,result:a,series:l}=e,{notes:n}=a??o,m=d=>$(e)?d.length:"not reviewed",c=Object.entries({"Open blockers":m(t),"Open, not blocking":m(r),...o.settings.mode!=="review"&&{Resolved:i.length,"Files changed":l.changed.length},Time:ie(o),Cost:ae(o).cost}).map(([d,u])=>s`<div><dt>${d}</dt><dd${/^[a-z]/.test(`${u}`)&&s` class="vague"`}>${u}</dd></div>`),p=te(e),f=a&&Y(a);return s`<section class="outcome ${a?.outcome??"unfinished"}"><h1>${h(e)}</h1>
${a&&M(a).map(d=>s`<p class="words"><b>${d}</b></p>`)}${f&&s`<p>${f}</p>`}<dl class="figures">${c}</dl>
${p&&s`<p class="quiet">${p}</p>`}
${n.length>0&&s`<ul class="notes">${n.map(d=>s`<li class="words">${d}</li>`)}</ul>`}</section>`}function He(e){return s`<dl class="card facts">${e.filter(([,t])=>t.length>0).map(([t,r])=>s`<dt>${t}</dt><dd class="words">${r.join(`
`)}</dd>`)}</dl>`}function yt(e){let t=T(e);return t.length>0&&He(t.map(({id:r,kind:i,about:o,text:a})=>[r,o===null?[a]:[`${i}: ${o}`,a]]))}function vt(e){let t=e.steps.reduce((o,{ms:a})=>Math.max(o,a),1),r=e.steps.map(({kind:o,round:a,by:l,ms:n,tokens:m,cost_usd:c})=>s`<tr><td>${a}</td><td>${o}</td><td class="by">${l}</td>
<td class="number"><i class="meter" style="--share:${(n/t).toFixed(3)}"></i><span class="time">${n<1e3?`${n}ms`:U(n)}</span></td>
<td class="number">${m===null?"\u2013":ne(m)}</td><td class="number">${c===null?"\u2013":se(c)}</td></tr>`),i=s`<tr><th>Round</th><th>Step</th><th class="by">By</th>${["Time","Tokens","Cost"].map(o=>s`<th class="number">${o}</th>`)}</tr>`;return s`<p class="quiet">${le(e)}</p>
${r.length>0&&s`<div class="card"><table><thead>${i}</thead><tbody>${r}</tbody></table></div>`}`}function $t({run:e,series:t,result:r}){let{mode:i,target:o,reviewers:a,fixer:l,scope:n,checks:m,block_at:c}=e.settings,p=f=>i==="review"?[]:f;return He([["Target",[o]],["Reviewers",a.map(I)],["Fixer",p([I(l)])],["Scope",p(n)],["Checks",m.commands],["Blocks at",[c]],["Changed files",t.changed.map(({path:f,status:d})=>`${f} (${d})`)],["Branch",[r?.branch??[],r?.pull_request??[]].flat()],["Run",[`${e.id}, started ${e.started_at}`]]])}var wt="https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",kt={critical:"error",major:"error",minor:"warning",info:"note"};function Ve(e){let{run:t,result:r}=e,{blocking:i,minor:o,refuted:a}=v(e),l=[...i,...o,...a],n=new Map([...new Set(l.map(d=>d.class))].sort().map((d,u)=>[d,u])),m=xt(e),c=l.map(d=>({ruleId:d.class,ruleIndex:n.get(d.class),level:kt[d.severity],...d.status==="refuted"&&{level:"none",suppressions:[{kind:"external",status:"accepted",justification:k(X(d))}]},message:A(H([d.title,d.evidence,d.suggestion&&`Suggestion: ${d.suggestion}`])),locations:[{physicalLocation:Lt(d,t.settings.target)}],partialFingerprints:{"codeImprover/v1":m.get(d)},properties:{id:d.id,severity:d.severity,status:d.status,blocking:d.status!=="refuted"&&J(e,d)}})),p=[...n.keys()].map(d=>({id:d,shortDescription:A(d)})),f=[h(e),...r?M(r):[],...(r??t).notes].map(d=>({level:"note",message:A(d)}));return{$schema:wt,version:"2.1.0",runs:[{tool:{driver:{name:L.name,semanticVersion:L.version,rules:p}},automationDetails:{id:`${L.name}/${t.settings.mode}/${C(t.settings.target)}/${t.id}`},invocations:[{executionSuccessful:r!==null&&r.outcome!=="halted",toolExecutionNotifications:f}],...$(e)&&{results:c},properties:{outcome:r?.outcome??null}}]}}function xt(e){let t=new Map,r=Q(e).filter(({status:i})=>i!=="dropped");return new Map(r.map(i=>{let o=q(JSON.stringify([i.file,i.class,i.subject])).slice(0,32);return t.set(o,(t.get(o)??0)+1),[i,`${o}:${t.get(o)}`]}))}function Lt({file:e,line:t,end_line:r},i){return ue(e)?{artifactLocation:{uri:C(e),uriBaseId:"%SRCROOT%"},...t>0&&{region:{startLine:t,endLine:Math.max(t,r)}}}:{artifactLocation:{uri:C(i),uriBaseId:"%SRCROOT%"}}}function C(e){return Buffer.from(e).toString().split("/").map(encodeURIComponent).join("/")}function A(e){return{text:k(e).replace(/[\\[\]]/g,"\\$&").replace(/[{}]/g,"$&$&")}}var Be=["md","html","sarif","json"];async function Ye(e,t){switch(t){case"md":return me(e.ledger,Number.POSITIVE_INFINITY);case"html":return Ue(e.ledger,await Qe(e),St(e));case"sarif":return g(Ve(e.ledger));case"json":return g(await Rt(e))}}function St({address:e,ledger:{run:t}}){if(!e||!(t.settings.in_parts.includes(!0)||t.settings.review))return null;try{return ke(e).files}catch{return null}}async function Qe(e){let t=[];for(let r of Z(e.ledger))t.push({...r,diff:await we(e,r)});return t}async function Rt(e){let{ledger:t}=e,{mode:r,target:i,topic:o}=t.run.settings,a=v(t);return{version:1,headline:h(t),mode:r,target:i,topic:o,result:t.result,findings:F.flatMap(l=>a[l].map(n=>{let{id:m,status:c,severity:p,file:f,line:d,title:u,evidence:Je,suggestion:Ke,reporters:Xe,proof:Ze,history:et}=n,tt={severity:p,class:n.class,file:f,line:d,title:u,evidence:Je,suggestion:Ke};return{id:m,status:c,blocking:l==="blocking",...tt,reporters:Xe,proof:Ze,history:et}})),rounds:(await Qe(e)).map(({run:l,round:n,purpose:m,at:c,reviewers:p,open:f,fix:d,diff:u})=>({run:l,round:n,purpose:m,at:c,reviewers:p,open:f,fix:d&&{ids:d.ids,rolled_back:d.rolled_back,diff:u}})),decisions:T(t).map(({id:l,kind:n,about:m,text:c,at:p})=>({id:l,kind:n,about:m,text:c,at:p})),metrics:await _(e)}}import{realpathSync as Ot}from"node:fs";import{basename as Mt,dirname as Tt}from"node:path";async function P(e,{isFolder:t=!1}={}){let r=Tt(e);if(r===e||(await P(r,{isFolder:!0}),!x(e)?.isSymbolicLink())||!await N(r,["--literal-pathspecs","ls-files","--",Mt(e)]))return;let i=ce(()=>Ot(e)),o=await N(r,["rev-parse","--show-toplevel"]),a=t&&o&&i?pe(o,i):null;if(a===null||/(^|\/)\.git(\/|$)/i.test(a))throw new b(`${e} is a symbolic link that came with the repository.`,"Name another place.")}import{join as Ft}from"node:path";async function lo(e,t){await P(t,{isFolder:!0}),qt(t);let r=await _t(e),{ledger:i}=r,o=Re(r),{patch:a,manifest:l}=await It(r),n=new Map($e(i,o.folder));for(let m of Be)n.set(`report.${m}`,await Ye(o,m));return n.set(y.metrics,g(await _(o))),n.set(y.patch,a),n.set(y.ledger,g(i)),n.set(y.manifest,g(l)),await ye(e.repository.root,Te(t)),be(t,n),{ledger:i,manifest:l,notes:ve(l)}}function qt(e){let t=x(e)?.isFile()??!1,r=fe(e).some(i=>i!==".gitignore");if(t||r&&!x(Ft(e,y.manifest)))throw new b(`${e} is taken, and is no earlier artifact.`,"Name an empty or a new folder.")}function _t(e){return Oe(e.repository,async()=>{let{busy:t}=await Me(e);if(t)throw new b("No artifact is made of a run in mid-step.",t);let r=he(e);if(!r)throw new b("The ledger was deleted.","Run again.");return r})}async function It({address:e,ledger:{run:t,series:r}}){let i=ge(e.repository),o=Se(e.repository,t),a=r.changed.map(({path:f})=>f),l=await o.patch(r.baseline,t.current,a),n=new Set([...await Fe(i,l),...r.written_by_checks]),{files:m}=await o.compare(r.baseline,t.current),c=new Map(Le(i,r.baseline.id).git).get("")?.commit,p={format:D.shape.format.value,base_commit:D.shape.base_commit.catch(null).parse(r.branch?.base_commit??c),patch_sha256:q(l),left_out:m.map(({path:f})=>f).filter(f=>!n.has(f))};return{patch:l,manifest:p}}export{Be as a,Ye as b,P as c,lo as d};
