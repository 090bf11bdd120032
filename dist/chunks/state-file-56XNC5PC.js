import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url), __filename = import.meta.url;
import{a,b}from"./chunk-Q7J2XNKP.js";import"./chunk-UYZ3XL2G.js";import"./chunk-67JYCHZT.js";import"./chunk-K6HXSGHC.js";import"./chunk-O5II2YYR.js";import"./chunk-SJRZU53A.js";import"./chunk-B7NXW7SZ.js";export{b as readControls,a as stateText};
