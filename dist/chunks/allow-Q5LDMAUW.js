import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url), __filename = import.meta.url;
import{c as n,w as d,x as i}from"./chunk-SXJZVSP7.js";import"./chunk-TG6HX2T5.js";import"./chunk-HVTXKTTO.js";import"./chunk-J3B3RKD7.js";import"./chunk-RUKKO6P3.js";import{a as m}from"./chunk-SZAILP2F.js";import"./chunk-SFGX5CC4.js";import"./chunk-CAE33VXY.js";import"./chunk-CV6WJD55.js";import"./chunk-HQG2XEKV.js";import"./chunk-T7DWIABU.js";import"./chunk-K725QWY6.js";import"./chunk-J4CIJBTP.js";import"./chunk-GLU4Y3AD.js";import{a}from"./chunk-L4Z3JGG6.js";import"./chunk-TAEQIV4H.js";import{c as r}from"./chunk-U65XYODX.js";import"./chunk-EHYWZGSH.js";var l=`
A command from a workflow's arguments or an uncommitted config runs only once you have approved it here. Approvals are
kept outside the repository, in your own config folder. With no command, this lists them.

Examples:
  code-improver allow 'npm test'
  code-improver allow codex
  code-improver allow --remove 'npm test'`;function u(p){p.argument("[command]","the command line, in quotes").option("--remove","withdraw the approval").addHelpText("after",l).action(async(o,{remove:s})=>{let e=(await m(process.cwd()))?.root??process.cwd();if(s){if(o===void 0||!await i(e,o))throw new a("That is not an approved command.","`code-improver allow` lists those that are.");r(`No longer allowed in ${e}: ${o}`)}else if(o===void 0){let t=await n(e);r(...t.length>0?t:[`No command has been approved for ${e}.`])}else await d(e,o),r(`Allowed in ${e}: ${o}`)})}export{u as define};
