import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url), __filename = import.meta.url;
import{a as x}from"./chunk-WX2UAWWD.js";import{a as we}from"./chunk-NJNWAGJC.js";import{b as ye,h as ve,i as j,j as $e,m as ke}from"./chunk-QYO5Q5JR.js";import{G as M,I as xe,c as se,d as O,e as le,f as de,g as ce,h as F,i as v,j as w,k as q,l as u,m as pe,n as me,o as fe,p as ue,q as ge,r as he,s as be}from"./chunk-WQ2UMYOP.js";import{a as ie,d as ne,j as R,n as L,o as _,q as ae}from"./chunk-YUEKHWGA.js";import{a as oe,b as T,c as E}from"./chunk-V4RDS6CK.js";import{B as ee,c as Y,o as Z}from"./chunk-3WXRD4OZ.js";import{j as re,u as te}from"./chunk-SMZWRPY7.js";import{j as I}from"./chunk-K6HXSGHC.js";import{H as X,M as S,b as V,d as U,e as J,o as y,r as K,x as Q,z as k}from"./chunk-O5II2YYR.js";import{a as h,d as A,f as W,h as G,j as b,l as B,m as H}from"./chunk-SJRZU53A.js";import{readFileSync as Ze}from"node:fs";import{join as er}from"node:path";function z(e,r){let t=er(e,r);return!j(e,r)&&re(t)?.isFile()?Ze(t):null}function rr(e){return`earlier/${e.replace(/[^\w-]/g,"_")}`}function Se({run:e},r,t){return r.run===e.id?t:`${rr(r.run)}/${t}`}var Re=({round:e})=>`fixes-round-${e}.diff`;function Cr(e,r){let t=new Map;for(let o of O(e)){let i=o.purpose==="finalize"?"findings-finalize.md":`findings-round-${o.round}.md`;for(let s of[i,Re(o)].map(a=>Se(e,o,a))){let a=z(r,s);a&&t.set(s,a)}}return t}async function Le({ledger:e,folder:r,tree:t},o){let{fix:i}=o;return i?i.before.tree===i.after.tree?"":t&&await t.has(i.before)&&await t.has(i.after)?(await t.patch(i.before,i.after)).toString():z(r,Se(e,o,Re(o)))?.toString()??null:null}var D=K().nullable(),or=k({run_id:y(),out_of_scope_diff_bytes:D,narration_hits_final:D,version_bumps:D});async function Oe({ledger:e,folder:r,tree:t}){let o=await ye(e,t),i=t?void 0:ir(r);return i?.run_id===e.run.id?{...o,...i}:o}function ir(e){try{return or.parse(JSON.parse(G(z(e,"metrics.json")?.toString()??"")))}catch{return}}var $=class{constructor(r){this.source=r}source};function n(e,...r){return new $(e.map((t,o)=>t+Fe(r[o])).join(""))}function Fe(e){return e instanceof $?e.source:e===!1||e===null||e===void 0?"":typeof e=="object"?e.map(Fe).join(""):b(String(e)).replace(/[&<>"']/g,r=>`&#${r.charCodeAt(0)};`)}var nr=1e3,sr=5,ar={reported:"Reported",fixed:"Verdict: fixed",rejected:"Verdict: rejected","needs-decision":"Verdict: needs a decision",resolved:"Ruling: resolved","still-open":"Ruling: still open",proof:"Proof",parked:"Parked",reopened:"Reopened","rolled-back":"Rolled back",decided:"Decided"};function je(e,r){let t=F.filter(o=>e[o].length>0).map(o=>{let i=e[o],s=i.slice(0,nr).map((l,d)=>lr(l,r,o==="blocking"&&d<sr)),a=i.length-s.length;return n`<h3>${ce[o]} <span class="count">${i.length}</span></h3>
<div class="stack">${s}</div>${a>0&&n`<p class="quiet">${a} more are in the JSON report.</p>`}`});return t.length>0?n`${t}`:n`<p class="quiet">No finding was reported.</p>`}function lr(e,r,t){let{severity:o,title:i,evidence:s,suggestion:a,proof:l,status:d}=e,p=d==="parked"?"ask":d==="resolved"&&se(e)?"good":"";return n`<details class="finding"${t&&n` open`}><summary>
<span class="severity ${o}">${o}</span>
<span class="what"><b>${i}</b><small><code>${pe(e)}</code> · ${e.class}</small></span>
<span class="tag ${p}">${me(e)}</span></summary>
<div class="body">${s&&n`<h4>Evidence</h4><p class="words">${s}</p>`}
${a&&n`<h4>Suggestion</h4><p class="words">${a}</p>`}
<h4>History</h4><ol class="history">${e.history.map(m=>dr(m,r))}</ol>
${l&&l.pins.length>0&&n`<p class="quiet">Tests tried as proof (${l.result}): <code>${l.pins.join(", ")}</code></p>`}
<p class="quiet">Id: <code>${e.id}</code></p></div></details>`}function dr({run:e,round:r,event:t,by:o,text:i},s){let a=[s(e)??[],r>0?`round ${r}`:"before the first review"].flat().join(", ");return n`<li class="${t}"><b>${ar[t]}</b> <small>${a} · ${o}</small>${t!=="reported"&&n`<p class="words">${i}</p>`}</li>`}var cr=4e3,pr=1e3,mr="diff --git ",fr=/^@@ -(\d+)(?:,\d+)? \+(\d+)/;function Me(e){let r=[],t=null;for(let o of e.split(/\r?\n/)){let i=r.at(-1)?.lines,s=fr.exec(o);o.startsWith(mr)?(r.push({name:$e(o),lines:[]}),t=null):s?(t={old:Number(s[1]),new:Number(s[2])},i?.push({kind:"gap",number:null,text:o})):t?o.startsWith("+")?i?.push({kind:"add",number:t.new++,text:o}):o.startsWith("-")?i?.push({kind:"del",number:t.old++,text:o}):o.startsWith(" ")&&(t.old+=1,i?.push({kind:"same",number:t.new++,text:o})):/^((new|deleted) file mode|(old|new) mode|GIT binary patch)/.test(o)&&i?.push({kind:"gap",number:null,text:o})}return r}function P(e){let r=t=>e.filter(({kind:o})=>o===t).length;return n`<span class="tally"><span class="plus">+${r("add")}</span> <span class="minus">−${r("del")}</span></span>`}function ze(e){let r=cr;return n`${e.map(({name:t,lines:o})=>{let i=o.slice(0,r);return r-=i.length,n`<figure class="diff"><figcaption><code>${t}</code>${P(o)}</figcaption>${i.map(({kind:s,number:a,text:l})=>n`<div class="${s}"><span>${a}</span><code>${W(l,pr)}</code></div>`)}${i.length<o.length&&n`<p>${o.length-i.length} more lines are in the round's diff file.</p>`}</figure>`})}`}var Ie=({open:e})=>S.reduce((r,t)=>r+e[t],0),ur=(e,r)=>[r(e.run)??[],_(e)].flat().join(", ");function Te(e,r){let t=e.reduce((i,s)=>Math.max(i,Ie(s)),1),o=e.map((i,s)=>{let a=S.filter(l=>i.open[l]>0).map(l=>{let d=i.open[l]/t;return n`<span class="part ${l}" style="--share:${d.toFixed(4)}">${d>=.1&&i.open[l]}</span>`});return n`<li><a href="#round-${s+1}">
<span class="bar" role="img" aria-label="${L(i)}" title="${L(i)}"><b>${Ie(i)}</b>${a}</span>
<span class="name">${_(i)}<small>${r(i.run)}</small></span></a></li>`});return n`<div class="card"><ol class="chart">${o}</ol>
<p class="legend">${S.map(i=>n`<span><i class="part ${i}"></i>${i}</span>`)}</p></div>`}function Ee(e,r){return n`<div class="stack">${e.map((t,o)=>{let{fix:i,diff:s}=t,a=Me(s??""),l=n`<span class="what"><b>${ur(t,r)}</b><small>${L(t)}</small></span>`;if(!i)return n`<div class="row" id="round-${o+1}">${l}<span class="tag">review only</span></div>`;let d=s===null?"Its diff is not beside this ledger.":"There is no change to show.";return n`<details id="round-${o+1}" open><summary>${l}
${i.rolled_back&&n`<span class="tag bad">rolled back</span>`}${a.length>0&&P(a.flatMap(({lines:p})=>p))}</summary>
<div class="body"><p class="quiet">The fixer was given ${A(i.ids.length,"finding")}. ${a.length===0&&d}</p>${ze(a)}</div></details>`})}</div>`}var gr=`color-scheme:light;--page:#f6f7f9;--card:#fff;--sunk:#f1f3f6;--line:#d9dee5;--ink:#1b2230;--quiet:#535e70;
--link:#1a56c4;--good:#12693b;--bad:#b3202c;--ask:#6a3fc0;--warn:#8a4b00;--add:#e3f7e9;--del:#fdeaea;--on:#fff;
--critical:#a3162f;--major:#a86200;--minor:#2a68b8;--info:#616c7d;`,_e=`color-scheme:dark;--page:#0f131a;--card:#181e28;--sunk:#121720;--line:#2d3644;--ink:#e5e9f0;--quiet:#a3aebf;
--link:#8ab6ff;--good:#63d394;--bad:#ff8f96;--ask:#c0a4ff;--warn:#f2b65f;--add:#12301f;--del:#3b1a1f;--on:#10141b;
--critical:#ff7d8f;--major:#f7ab5e;--minor:#7db3f5;--info:#a3aebf;`,qe=`
:root{${gr}}
@media (prefers-color-scheme:dark){:root:not(:has(#theme-light:checked)){${_e}}}
:root:has(#theme-dark:checked){${_e}}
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
`;var hr="default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";function De(e,r){let{run:t}=e,o=le(e),i=d=>o.includes(d)?o.length>1?`Run ${o.indexOf(d)+1}`:null:"An earlier series",s=v(e),a=[{id:"progress",title:"Open findings by round",body:r.length>0&&Te(r,i)},{id:"findings",title:"Findings",body:w(e)&&je(s,i)},{id:"decisions",title:"Decisions",body:yr(e)},{id:"rounds",title:"Rounds",body:r.length>0&&Ee(r,i)},{id:"cost",title:"Cost and time",body:vr(t)},{id:"settings",title:"Settings",body:$r(e)}].filter(({body:d})=>d),l=["Auto","Light","Dark"].map((d,p)=>n`<label><input type="radio" name="theme" id="theme-${d.toLowerCase()}"${p===0&&n` checked`}>${d}</label>`);return n`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="${hr}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${q(t)}: ${u(e)}</title><style>${new $(qe)}</style></head>
<body><header><p><b>code-improver</b> · ${t.settings.mode} · <code>${q(t)}</code></p>
<div class="themes" role="radiogroup" aria-label="Theme">${l}</div></header>
<main>${br(e,s)}
<nav aria-label="Sections">${a.map(({id:d,title:p})=>n`<a href="#${d}">${p}</a>`)}</nav>
${a.map(({id:d,title:p,body:m})=>n`<section id="${d}"><h2>${p}</h2>${m}</section>\n`)}</main></body></html>
`.source}function br(e,{blocking:r,minor:t,fixed:o}){let{run:i,result:s,series:a}=e,{notes:l}=s??i,d=f=>w(e)?f.length:"not reviewed",p=Object.entries({"Open blockers":d(r),"Open, not blocking":d(t),...i.settings.mode!=="review"&&{Resolved:o.length,"Files changed":a.changed.length},Time:fe(i),Cost:he(i).cost}).map(([f,g])=>n`<div><dt>${f}</dt><dd${/^[a-z]/.test(`${g}`)&&n` class="vague"`}>${g}</dd></div>`),m=de(e),c=s&&ae(s);return n`<section class="outcome ${s?.outcome??"unfinished"}"><h1>${u(e)}</h1>
${c&&n`<p>${c}</p>`}<dl class="figures">${p}</dl>
${m&&n`<p class="quiet">${m}</p>`}
${s?.escalation&&n`<pre>${s.escalation.message}</pre>`}
${l.length>0&&n`<ul class="notes">${l.map(f=>n`<li class="words">${f}</li>`)}</ul>`}</section>`}function Pe(e){return n`<dl class="card facts">${e.filter(([,r])=>r.length>0).map(([r,t])=>n`<dt>${r}</dt><dd class="words">${t.join(`
`)}</dd>`)}</dl>`}function yr(e){let r=R(e);return r.length>0&&Pe(r.map(({id:t,kind:o,about:i,text:s})=>[t,i===null?[s]:[`${o}: ${i}`,s]]))}function vr(e){let r=e.steps.reduce((i,{ms:s})=>Math.max(i,s),1),t=e.steps.map(({kind:i,round:s,by:a,ms:l,tokens:d,cost_usd:p})=>n`<tr><td>${s}</td><td>${i}</td><td class="by">${a}</td>
<td class="number"><i class="meter" style="--share:${(l/r).toFixed(3)}"></i><span class="time">${l<1e3?`${l}ms`:B(l)}</span></td>
<td class="number">${d===null?"\u2013":ge(d)}</td><td class="number">${p===null?"\u2013":ue(p)}</td></tr>`),o=n`<tr><th>Round</th><th>Step</th><th class="by">By</th>${["Time","Tokens","Cost"].map(i=>n`<th class="number">${i}</th>`)}</tr>`;return n`<p class="quiet">${be(e)}</p>
${t.length>0&&n`<div class="card"><table><thead>${o}</thead><tbody>${t}</tbody></table></div>`}`}function $r({run:e,series:r,result:t}){let{mode:o,target:i,reviewers:s,fixer:a,scope:l,checks:d,block_at:p}=e.settings,m=c=>o==="review"?[]:c;return Pe([["Target",[i]],["Reviewers",s.map(I)],["Fixer",m([I(a)])],["Scope",m(l)],["Checks",d.commands],["Blocks at",[p]],["Changed files",r.changed.map(({path:c,status:f})=>`${c} (${f})`)],["Branch",[t?.branch??[],t?.pull_request??[]].flat()],["Run",[`${e.id}, started ${e.started_at}`]]])}var wr="https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",xr={critical:"error",major:"error",minor:"warning",info:"note"};function Ne(e){let{run:r,result:t}=e,{blocking:o,minor:i}=v(e),s=[...o,...i],a=new Map([...new Set(s.map(c=>c.class))].sort().map((c,f)=>[c,f])),l=kr(e),d=s.map(c=>({ruleId:c.class,ruleIndex:a.get(c.class),level:xr[c.severity],message:N(H([c.title,c.evidence,c.suggestion&&`Suggestion: ${c.suggestion}`])),locations:[{physicalLocation:Sr(c,r.settings.target)}],partialFingerprints:{"codeImprover/v1":l.get(c)},properties:{id:c.id,severity:c.severity,status:c.status,blocking:ne(e,c)}})),p=[...a.keys()].map(c=>({id:c,shortDescription:N(c)})),m=[u(e),...(t??r).notes].map(c=>({level:"note",message:N(c)}));return{$schema:wr,version:"2.1.0",runs:[{tool:{driver:{name:x.name,semanticVersion:x.version,rules:p}},automationDetails:{id:`${x.name}/${r.settings.mode}/${C(r.settings.target)}/${r.id}`},invocations:[{executionSuccessful:t!==null&&t.outcome!=="halted",toolExecutionNotifications:m}],...w(e)&&{results:d},properties:{outcome:t?.outcome??null}}]}}function kr(e){let r=new Map,t=ie(e).filter(({status:o})=>o!=="dropped");return new Map(t.map(o=>{let i=Y(JSON.stringify([o.file,o.class,o.subject])).slice(0,32);return r.set(i,(r.get(i)??0)+1),[o,`${i}:${r.get(i)}`]}))}function Sr({file:e,line:r,end_line:t},o){return ve(e)?{artifactLocation:{uri:C(e),uriBaseId:"%SRCROOT%"},...r>0&&{region:{startLine:r,endLine:Math.max(r,t)}}}:{artifactLocation:{uri:C(o),uriBaseId:"%SRCROOT%"}}}function C(e){return Buffer.from(e).toString().split("/").map(encodeURIComponent).join("/")}function N(e){return{text:b(e).replace(/[\\[\]]/g,"\\$&").replace(/[{}]/g,"$&$&")}}var Et=["md","html","sarif","json"];async function _t(e,r){switch(r){case"md":return we(e.ledger,Number.POSITIVE_INFINITY);case"html":return De(e.ledger,await Ae(e));case"sarif":return Ce(Ne(e.ledger));case"json":return Ce(await Rr(e))}}function Ce(e){return`${b(JSON.stringify(e,null,2))}
`}async function Ae(e){let r=[];for(let t of O(e.ledger))r.push({...t,diff:await Le(e,t)});return r}async function Rr(e){let{ledger:r}=e,{mode:t,target:o,topic:i}=r.run.settings,s=v(r);return{version:1,headline:u(r),mode:t,target:o,topic:i,result:r.result,findings:F.flatMap(a=>s[a].map(l=>{let{id:d,status:p,severity:m,file:c,line:f,title:g,evidence:Ue,suggestion:Je,reporters:Ye,proof:Ke,history:Qe}=l,Xe={severity:m,class:l.class,file:c,line:f,title:g,evidence:Ue,suggestion:Je};return{id:d,status:p,blocking:a==="blocking",...Xe,reporters:Ye,proof:Ke,history:Qe}})),rounds:(await Ae(e)).map(({run:a,round:l,purpose:d,at:p,reviewers:m,open:c,fix:f,diff:g})=>({run:a,round:l,purpose:d,at:p,reviewers:m,open:c,fix:f&&{ids:f.ids,rolled_back:f.rolled_back,diff:g}})),decisions:R(r).map(({id:a,kind:l,about:d,text:p,at:m})=>({id:a,kind:l,about:d,text:p,at:m})),metrics:await Oe(e)}}import{existsSync as We,readdirSync as Lr,statSync as Or}from"node:fs";import{dirname as Be,join as Fr,resolve as jr}from"node:path";function He({ledger:e,place:r}){return{ledger:e,folder:e.run.out_dir,tree:ke(r.repository,e.run)}}function Ge(e){let r=ee(U(e)??"",e);if(Z(r))return{ledger:r,folder:Be(e),tree:null};throw new h(`${e} is a version 1 ledger, which holds no run of this code-improver.`,"Run on its target once, which imports it.")}async function Vt(e){let r=e===void 0?null:await Mr(e);if(r)return r;if(e!==void 0&&!await oe(process.cwd()))throw new h(`There is no ledger at ${e}.`,"Name a ledger.json, or the folder that holds one.");return He(E(await T(),e)[0])}async function Mr(e){let r=jr(e),t=We(r)&&Or(r).isFile(),o=await zr(t?Be(r):e);return o&&(!t||r===M(o.ledger.run.out_dir))?He(o):t?Ge(r):We(M(r))?Ge(M(r)):null}async function zr(e){try{return E(await T(),e)[0]}catch(r){if(r instanceof h)return null;throw r}}var Ir=new Set([".git","node_modules","worktrees"]);function Tr(e,r){let t=Lr(e,{withFileTypes:!0});return t.some(o=>o.isFile()&&r.includes(o.name))?[e]:t.filter(o=>o.isDirectory()&&!Ir.has(o.name)).flatMap(({name:o})=>Tr(Fr(e,o),r)).sort()}import{rmSync as Er}from"node:fs";import{join as Ve}from"node:path";var ro={manifest:"artifact.json",ledger:"ledger.json",patch:"change.patch",metrics:"metrics.json",refusal:"refused.json"},to=k({format:X("code-improver-artifact-1"),base_commit:y().regex(/^[0-9a-f]{40}([0-9a-f]{24})?$/).nullable(),patch_sha256:y(),left_out:Q(y())});function oo(e,r){for(let[t,o]of r)Er(Ve(e,j(e,t)??t),{force:!0}),V(Ve(e,t),o)}async function io(e,r){let t=J(e,r);if(t!==null){if(t==="."||await te(e,["--literal-pathspecs","ls-files","--",t])!=="")throw new h(`${r} holds files of the project.`,"Give the artifact a folder of its own.");xe(e,r)}}export{z as a,rr as b,Cr as c,Oe as d,Et as e,_t as f,Ce as g,ro as h,to as i,oo as j,io as k,He as l,Vt as m,Mr as n,Tr as o};
