const LIGHT = `color-scheme:light;--page:#f6f7f9;--card:#fff;--sunk:#f1f3f6;--line:#d9dee5;--ink:#1b2230;--quiet:#535e70;
--link:#1a56c4;--good:#12693b;--bad:#b3202c;--ask:#6a3fc0;--warn:#8a4b00;--add:#e3f7e9;--del:#fdeaea;--on:#fff;
--critical:#a3162f;--major:#a86200;--minor:#2a68b8;--info:#616c7d;`;

const DARK = `color-scheme:dark;--page:#0f131a;--card:#181e28;--sunk:#121720;--line:#2d3644;--ink:#e5e9f0;--quiet:#a3aebf;
--link:#8ab6ff;--good:#63d394;--bad:#ff8f96;--ask:#c0a4ff;--warn:#f2b65f;--add:#12301f;--del:#3b1a1f;--on:#10141b;
--critical:#ff7d8f;--major:#f7ab5e;--minor:#7db3f5;--info:#a3aebf;`;

export const STYLE = `
:root{${LIGHT}}
@media (prefers-color-scheme:dark){:root:not(:has(#theme-light:checked)){${DARK}}}
:root:has(#theme-dark:checked){${DARK}}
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
`;
