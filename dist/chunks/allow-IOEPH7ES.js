import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url), __filename = import.meta.url;
import{f as n,g as d,h as i}from"./chunk-DQRIE237.js";import"./chunk-4KW55OKV.js";import"./chunk-FRKPI6KA.js";import{b as r}from"./chunk-US5HL4YK.js";import"./chunk-J7JJR7ZI.js";import{a as m}from"./chunk-VI7XLIYA.js";import"./chunk-OGF3N3F4.js";import"./chunk-PRSAGPHO.js";import"./chunk-67JYCHZT.js";import"./chunk-LOBWLFJC.js";import"./chunk-V2ZTDMK6.js";import{a}from"./chunk-OJQOTNAC.js";import"./chunk-B7NXW7SZ.js";var l=`
A command from a workflow's arguments or an uncommitted config runs only once you have approved it here. Approvals are
kept outside the repository, in your own config folder. With no command, this lists them.

Examples:
  code-improver allow 'npm test'
  code-improver allow codex
  code-improver allow --remove 'npm test'`;function v(p){p.argument("[command]","the command line, in quotes").option("--remove","withdraw the approval").addHelpText("after",l).action(async(o,{remove:s})=>{let e=(await m(process.cwd()))?.root??process.cwd();if(s){if(o===void 0||!await d(e,o))throw new a("That is not an approved command.","`code-improver allow` lists those that are.");r(`No longer allowed in ${e}: ${o}`)}else if(o===void 0){let t=await i(e);r(...t.length>0?t:[`No command has been approved for ${e}.`])}else await n(e,o),r(`Allowed in ${e}: ${o}`)})}export{v as define};
