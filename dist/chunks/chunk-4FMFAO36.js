import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url), __filename = import.meta.url;
import{a as x}from"./chunk-WX2UAWWD.js";import{b as Fe,c as Te,d as z,e as Pe}from"./chunk-I7X7SWDK.js";import{a as v}from"./chunk-KMXDIEQN.js";import{a as Re}from"./chunk-UWRILK3H.js";import{a as Ee,c as qe}from"./chunk-3V2OCZR3.js";import{a as Me}from"./chunk-NY7WC7PL.js";import{b as _,e as Se,f as I,g as Le,j as je,k as Ie,m as ze}from"./chunk-MS3C7V65.js";import{D as Oe,c as me,d as fe,e as ue,f as ge,g as he,h as j,i as y,j as k,k as q,l as g,m as be,n as ye,o as ve,p as we,q as $e,r as ke,s as xe}from"./chunk-45PQWPW4.js";import{a as de,d as ce,j as F,n as T,o as E,q as pe}from"./chunk-6K2IDVE6.js";import{B as ee,a as J,c as S,g as K}from"./chunk-OGF3N3F4.js";import{c as te,d as M,e as re,i as oe,k as $,m as ie,u as ne,v as se,w as ae,z as le}from"./chunk-PRSAGPHO.js";import{b as O,v as P}from"./chunk-LOBWLFJC.js";import{H as Z,b as U,e as Y,o as L,x as Q,z as X}from"./chunk-V2ZTDMK6.js";import{a as b,d as B,e as G,f as W,j as R,k as u,m as V,n as H}from"./chunk-OJQOTNAC.js";var w=class{constructor(t){this.source=t}source};function a(e,...t){return new w(e.map((r,o)=>r+_e(t[o])).join(""))}function _e(e){return e instanceof w?e.source:e===!1||e===null||e===void 0?"":typeof e=="object"?e.map(_e).join(""):R(String(e)).replace(/[&<>"']/g,t=>`&#${t.charCodeAt(0)};`)}var lt=1e3,dt=5,ct={reported:"Reported",fixed:"Verdict: fixed",rejected:"Verdict: rejected","needs-decision":"Verdict: needs a decision",resolved:"Ruling: resolved","still-open":"Ruling: still open",proof:"Proof",parked:"Parked",reopened:"Reopened","rolled-back":"Rolled back",decided:"Decided"};function Ae(e,t){let r=j.filter(o=>e[o].length>0).map(o=>{let i=e[o],s=i.slice(0,lt).map((l,d)=>mt(l,t,o==="blocking"&&d<dt)),n=i.length-s.length;return a`<h3>${he[o]} <span class="count">${i.length}</span></h3>
<div class="stack">${s}</div>${n>0&&a`<p class="quiet">${n} more are in the JSON report.</p>`}`});return r.length>0?a`${r}`:a`<p class="quiet">No finding was reported.</p>`}function mt(e,t,r){let{severity:o,title:i,evidence:s,suggestion:n,proof:l,status:d}=e,m=d==="parked"?"ask":d==="resolved"&&me(e)?"good":"";return a`<details class="finding"${r&&a` open`}><summary>
<span class="severity ${o}">${o}</span>
<span class="what"><b>${i}</b><small><code>${be(e)}</code> · ${e.class}</small></span>
<span class="tag ${m}">${ye(e)}</span></summary>
<div class="body">${s&&a`<h4>Evidence</h4><p class="words">${s}</p>`}
${n&&a`<h4>Suggestion</h4><p class="words">${n}</p>`}
<h4>History</h4><ol class="history">${e.history.map(p=>pt(p,t))}</ol>
${l&&l.pins.length>0&&a`<p class="quiet">Tests tried as proof (${l.result}): <code>${l.pins.join(", ")}</code></p>`}
<p class="quiet">Id: <code>${e.id}</code></p></div></details>`}function pt({run:e,round:t,event:r,by:o,text:i},s){let n=[s(e)??[],t>0?`round ${t}`:"before the first review"].flat().join(", ");return a`<li class="${r}"><b>${ct[r]}</b> <small>${n} · ${o}</small>${r!=="reported"&&a`<p class="words">${i}</p>`}</li>`}var ft=4e3,ut=1e3,gt="diff --git ",ht=/^@@ -(\d+)(?:,\d+)? \+(\d+)/;function De(e){let t=[],r=null;for(let o of e.split(/\r?\n/)){let i=t.at(-1)?.lines,s=ht.exec(o);o.startsWith(gt)?(t.push({name:je(o),lines:[]}),r=null):s?(r={old:Number(s[1]),new:Number(s[2])},i?.push({kind:"gap",number:null,text:o})):r?o.startsWith("+")?i?.push({kind:"add",number:r.new++,text:o}):o.startsWith("-")?i?.push({kind:"del",number:r.old++,text:o}):o.startsWith(" ")&&(r.old+=1,i?.push({kind:"same",number:r.new++,text:o})):/^((new|deleted) file mode|(old|new) mode|GIT binary patch)/.test(o)&&i?.push({kind:"gap",number:null,text:o})}return t}function A(e){let t=r=>e.filter(({kind:o})=>o===r).length;return a`<span class="tally"><span class="plus">+${t("add")}</span> <span class="minus">−${t("del")}</span></span>`}function Ce(e){let t=ft;return a`${e.map(({name:r,lines:o})=>{let i=o.slice(0,t);return t-=i.length,a`<figure class="diff"><figcaption><code>${r}</code>${A(o)}</figcaption>${i.map(({kind:s,number:n,text:l})=>a`<div class="${s}"><span>${n}</span><code>${W(l,ut)}</code></div>`)}${i.length<o.length&&a`<p>${o.length-i.length} more lines are in the round's diff file.</p>`}</figure>`})}`}var Ne=({open:e})=>O.reduce((t,r)=>t+e[r],0),bt=(e,t)=>[t(e.run)??[],E(e)].flat().join(", ");function Be(e,t){let r=e.reduce((i,s)=>Math.max(i,Ne(s)),1),o=e.map((i,s)=>{let n=O.filter(l=>i.open[l]>0).map(l=>{let d=i.open[l]/r;return a`<span class="part ${l}" style="--share:${d.toFixed(4)}">${d>=.1&&i.open[l]}</span>`});return a`<li><a href="#round-${s+1}">
<span class="bar" role="img" aria-label="${T(i)}" title="${T(i)}"><b>${Ne(i)}</b>${n}</span>
<span class="name">${E(i)}<small>${t(i.run)}</small></span></a></li>`});return a`<div class="card"><ol class="chart">${o}</ol>
<p class="legend">${O.map(i=>a`<span><i class="part ${i}"></i>${i}</span>`)}</p></div>`}function Ge(e,t){return a`<div class="stack">${e.map((r,o)=>{let{fix:i,diff:s}=r,n=De(s??""),l=a`<span class="what"><b>${bt(r,t)}</b><small>${T(r)}</small></span>`;if(!i)return a`<div class="row" id="round-${o+1}">${l}<span class="tag">review only</span></div>`;let d=s===null?"Its diff is not beside this ledger.":"There is no change to show.";return a`<details id="round-${o+1}" open><summary>${l}
${i.rolled_back&&a`<span class="tag bad">rolled back</span>`}${n.length>0&&A(n.flatMap(({lines:m})=>m))}</summary>
<div class="body"><p class="quiet">The fixer was given ${B(i.ids.length,"finding")}. ${n.length===0&&d}</p>${Ce(n)}</div></details>`})}</div>`}var yt=`color-scheme:light;--page:#f6f7f9;--card:#fff;--sunk:#f1f3f6;--line:#d9dee5;--ink:#1b2230;--quiet:#535e70;
--link:#1a56c4;--good:#12693b;--bad:#b3202c;--ask:#6a3fc0;--warn:#8a4b00;--add:#e3f7e9;--del:#fdeaea;--on:#fff;
--critical:#a3162f;--major:#a86200;--minor:#2a68b8;--info:#616c7d;`,We=`color-scheme:dark;--page:#0f131a;--card:#181e28;--sunk:#121720;--line:#2d3644;--ink:#e5e9f0;--quiet:#a3aebf;
--link:#8ab6ff;--good:#63d394;--bad:#ff8f96;--ask:#c0a4ff;--warn:#f2b65f;--add:#12301f;--del:#3b1a1f;--on:#10141b;
--critical:#ff7d8f;--major:#f7ab5e;--minor:#7db3f5;--info:#a3aebf;`,Ve=`
:root{${yt}}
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
.outcome pre{margin:1.25rem 0 0;padding:1rem;border-radius:8px;background:var(--sunk);white-space:pre-wrap}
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
`;var vt="default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";function He(e,t){let{run:r}=e,o=ue(e),i=d=>o.includes(d)?o.length>1?`Run ${o.indexOf(d)+1}`:null:"An earlier series",s=y(e),n=[{id:"progress",title:"Open findings by round",body:t.length>0&&Be(t,i)},{id:"findings",title:"Findings",body:k(e)&&Ae(s,i)},{id:"decisions",title:"Decisions",body:$t(e)},{id:"rounds",title:"Rounds",body:t.length>0&&Ge(t,i)},{id:"cost",title:"Cost and time",body:kt(r)},{id:"settings",title:"Settings",body:xt(e)}].filter(({body:d})=>d),l=["Auto","Light","Dark"].map((d,m)=>a`<label><input type="radio" name="theme" id="theme-${d.toLowerCase()}"${m===0&&a` checked`}>${d}</label>`);return a`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="${vt}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${q(r)}: ${g(e)}</title><style>${new w(Ve)}</style></head>
<body><header><p><b>code-improver</b> · ${r.settings.mode} · <code>${q(r)}</code></p>
<div class="themes" role="radiogroup" aria-label="Theme">${l}</div></header>
<main>${wt(e,s)}
<nav aria-label="Sections">${n.map(({id:d,title:m})=>a`<a href="#${d}">${m}</a>`)}</nav>
${n.map(({id:d,title:m,body:p})=>a`<section id="${d}"><h2>${m}</h2>${p}</section>\n`)}</main></body></html>
`.source}function wt(e,{blocking:t,minor:r,fixed:o}){let{run:i,result:s,series:n}=e,{notes:l}=s??i,d=f=>k(e)?f.length:"not reviewed",m=Object.entries({"Open blockers":d(t),"Open, not blocking":d(r),...i.settings.mode!=="review"&&{Resolved:o.length,"Files changed":n.changed.length},Time:ve(i),Cost:ke(i).cost}).map(([f,h])=>a`<div><dt>${f}</dt><dd${/^[a-z]/.test(`${h}`)&&a` class="vague"`}>${h}</dd></div>`),p=ge(e),c=s&&pe(s);return a`<section class="outcome ${s?.outcome??"unfinished"}"><h1>${g(e)}</h1>
${c&&a`<p>${c}</p>`}<dl class="figures">${m}</dl>
${p&&a`<p class="quiet">${p}</p>`}
${s?.escalation&&a`<pre>${s.escalation.message}</pre>`}
${l.length>0&&a`<ul class="notes">${l.map(f=>a`<li class="words">${f}</li>`)}</ul>`}</section>`}function Ue(e){return a`<dl class="card facts">${e.filter(([,t])=>t.length>0).map(([t,r])=>a`<dt>${t}</dt><dd class="words">${r.join(`
`)}</dd>`)}</dl>`}function $t(e){let t=F(e);return t.length>0&&Ue(t.map(({id:r,kind:o,about:i,text:s})=>[r,i===null?[s]:[`${o}: ${i}`,s]]))}function kt(e){let t=e.steps.reduce((i,{ms:s})=>Math.max(i,s),1),r=e.steps.map(({kind:i,round:s,by:n,ms:l,tokens:d,cost_usd:m})=>a`<tr><td>${s}</td><td>${i}</td><td class="by">${n}</td>
<td class="number"><i class="meter" style="--share:${(l/t).toFixed(3)}"></i><span class="time">${l<1e3?`${l}ms`:V(l)}</span></td>
<td class="number">${d===null?"\u2013":$e(d)}</td><td class="number">${m===null?"\u2013":we(m)}</td></tr>`),o=a`<tr><th>Round</th><th>Step</th><th class="by">By</th>${["Time","Tokens","Cost"].map(i=>a`<th class="number">${i}</th>`)}</tr>`;return a`<p class="quiet">${xe(e)}</p>
${r.length>0&&a`<div class="card"><table><thead>${o}</thead><tbody>${r}</tbody></table></div>`}`}function xt({run:e,series:t,result:r}){let{mode:o,target:i,reviewers:s,fixer:n,scope:l,checks:d,block_at:m}=e.settings,p=c=>o==="review"?[]:c;return Ue([["Target",[i]],["Reviewers",s.map(P)],["Fixer",p([P(n)])],["Scope",p(l)],["Checks",d.commands],["Blocks at",[m]],["Changed files",t.changed.map(({path:c,status:f})=>`${c} (${f})`)],["Branch",[r?.branch??[],r?.pull_request??[]].flat()],["Run",[`${e.id}, started ${e.started_at}`]]])}var Rt="https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",St={critical:"error",major:"error",minor:"warning",info:"note"};function Ye(e){let{run:t,result:r}=e,{blocking:o,minor:i}=y(e),s=[...o,...i],n=new Map([...new Set(s.map(c=>c.class))].sort().map((c,f)=>[c,f])),l=Lt(e),d=s.map(c=>({ruleId:c.class,ruleIndex:n.get(c.class),level:St[c.severity],message:D(H([c.title,c.evidence,c.suggestion&&`Suggestion: ${c.suggestion}`])),locations:[{physicalLocation:Ot(c,t.settings.target)}],partialFingerprints:{"codeImprover/v1":l.get(c)},properties:{id:c.id,severity:c.severity,status:c.status,blocking:ce(e,c)}})),m=[...n.keys()].map(c=>({id:c,shortDescription:D(c)})),p=[g(e),...(r??t).notes].map(c=>({level:"note",message:D(c)}));return{$schema:Rt,version:"2.1.0",runs:[{tool:{driver:{name:x.name,semanticVersion:x.version,rules:m}},automationDetails:{id:`${x.name}/${t.settings.mode}/${C(t.settings.target)}/${t.id}`},invocations:[{executionSuccessful:r!==null&&r.outcome!=="halted",toolExecutionNotifications:p}],...k(e)&&{results:d},properties:{outcome:r?.outcome??null}}]}}function Lt(e){let t=new Map,r=de(e).filter(({status:o})=>o!=="dropped");return new Map(r.map(o=>{let i=S(JSON.stringify([o.file,o.class,o.subject])).slice(0,32);return t.set(i,(t.get(i)??0)+1),[o,`${i}:${t.get(i)}`]}))}function Ot({file:e,line:t,end_line:r},o){return I(e)?{artifactLocation:{uri:C(e),uriBaseId:"%SRCROOT%"},...t>0&&{region:{startLine:t,endLine:Math.max(t,r)}}}:{artifactLocation:{uri:C(o),uriBaseId:"%SRCROOT%"}}}function C(e){return Buffer.from(e).toString().split("/").map(encodeURIComponent).join("/")}function D(e){return{text:R(e).replace(/[\\[\]]/g,"\\$&").replace(/[{}]/g,"$&$&")}}var Je=["md","html","sarif","json"];async function Ke(e,t){switch(t){case"md":return Re(e.ledger,Number.POSITIVE_INFINITY);case"html":return He(e.ledger,await Qe(e));case"sarif":return u(Ye(e.ledger));case"json":return u(await Mt(e))}}async function Qe(e){let t=[];for(let r of fe(e.ledger))t.push({...r,diff:await Te(e,r)});return t}async function Mt(e){let{ledger:t}=e,{mode:r,target:o,topic:i}=t.run.settings,s=y(t);return{version:1,headline:g(t),mode:r,target:o,topic:i,result:t.result,findings:j.flatMap(n=>s[n].map(l=>{let{id:d,status:m,severity:p,file:c,line:f,title:h,evidence:rt,suggestion:ot,reporters:it,proof:nt,history:st}=l,at={severity:p,class:l.class,file:c,line:f,title:h,evidence:rt,suggestion:ot};return{id:d,status:m,blocking:n==="blocking",...at,reporters:it,proof:nt,history:st}})),rounds:(await Qe(e)).map(({run:n,round:l,purpose:d,at:m,reviewers:p,open:c,fix:f,diff:h})=>({run:n,round:l,purpose:d,at:m,reviewers:p,open:c,fix:f&&{ids:f.ids,rolled_back:f.rolled_back,diff:h}})),decisions:F(t).map(({id:n,kind:l,about:d,text:m,at:p})=>({id:n,kind:l,about:d,text:m,at:p})),metrics:await z(e)}}import{join as It}from"node:path";import{rmSync as Ft}from"node:fs";import{join as Xe}from"node:path";var N=X({format:Z("code-improver-artifact-1"),base_commit:L().regex(/^[0-9a-f]{40}([0-9a-f]{24})?$/).nullable(),patch_sha256:L(),left_out:Q(L())});function Ze(e,t){for(let[r,o]of t)Ft(Xe(e,Le(e,r)??r),{force:!0}),U(Xe(e,r),o)}async function et(e,t){let r=Y(e,t);if(r!==null){if(r==="."||await se(e,["--literal-pathspecs","ls-files","--",r])!=="")throw new b(`${t} holds files of the project.`,"Give the artifact a folder of its own.");Oe(e,t)}}import{join as Tt}from"node:path";async function tt(e,t){if(t.length===0)return[];let r=await Promise.all([[],["--reverse"]].map(o=>_(e,["apply","--numstat","-z",...o],{input:t})));return[...new Set(r.flatMap(M).map(o=>o.replace(/^[-\d]+\t[-\d]+\t/,"")))]}async function Wr(e,t,r){let o=Se(r),i=n=>$(te(e,n))?.isSymbolicLink(),s=t.filter(n=>!I(n)||oe(n).some(i)||n.toLowerCase().split("/")[0]===J||o(n)||o(n.toLowerCase()));return s.length>0?s:jt(e,t)}async function jt(e,t){let r=re(t.map(n=>`./${n}`)),o=await ae(e,["check-ignore","--no-index","-z","--stdin"],{input:r}),i=M(Buffer.from(o??"")).map(n=>n.replace(/^\.\//,"")),s=new Set(await le(e,i));return i.filter(n=>!s.has(n))}async function Vr(e,t){let r=await ne(e,["status","--porcelain","-z","--no-renames","--untracked-files=all"]),o=new Set(M(r).map(i=>i.slice(3)));return t.filter(i=>o.has(i))}async function Hr(e,t,r){if(r.length===0)return;let o={root:t,index:Tt(e,"scratch","no-index")};await _(e,["apply","--whitespace=nowarn"],{work:o,input:r})}async function po(e,t){Pt(t);let r=await Et(e),{ledger:o}=r,i=Pe(r),{patch:s,manifest:n}=await qt(r),l=new Map(Fe(o,i.folder));for(let d of Je)l.set(`report.${d}`,await Ke(i,d));return l.set(v.metrics,u(await z(i))),l.set(v.patch,s),l.set(v.ledger,u(o)),l.set(v.manifest,u(n)),await et(e.repository.root,t),Ze(t,l),{ledger:o,manifest:n,notes:zt(n)}}function zt({left_out:e}){return e.length===0?[]:[`The patch lacks the changes to ${G(e)}: each is protected, too large, or not the loop's work.`]}function Pt(e){let t=$(e)?.isFile()??!1,r=ie(e).some(o=>o!==".gitignore");if(t||r&&!$(It(e,v.manifest)))throw new b(`${e} is taken, and is no earlier artifact.`,"Name an empty or a new folder.")}function Et(e){return Me(e.repository,async()=>{let{blocker:t}=await Ee(e.repository,o=>o.place.key===e.key);if(t)throw new b("No artifact is made of a run in mid-step.",qe(t));let r=ee(e);if(!r)throw new b("The ledger was deleted.","Run again.");return r})}async function qt({place:e,ledger:{run:t,series:r}}){let o=K(e.repository),i=ze(e.repository,t),s=r.changed.map(({path:c})=>c),n=await i.patch(r.baseline,t.current,s),l=new Set([...await tt(o,n),...r.written_by_checks]),{files:d}=await i.compare(r.baseline,t.current),m=new Map(Ie(o,r.baseline.id).git).get("")?.commit,p={format:N.shape.format.value,base_commit:N.shape.base_commit.catch(null).parse(r.branch?.base_commit??m),patch_sha256:S(n),left_out:d.map(({path:c})=>c).filter(c=>!l.has(c))};return{patch:n,manifest:p}}export{N as a,Ze as b,et as c,Je as d,Ke as e,tt as f,Wr as g,Vr as h,Hr as i,po as j,zt as k};
