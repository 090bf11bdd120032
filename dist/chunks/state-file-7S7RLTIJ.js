import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url), __filename = import.meta.url;
import{a,b}from"./chunk-7NWSDTKN.js";import"./chunk-UYZ3XL2G.js";import"./chunk-67JYCHZT.js";import"./chunk-LOBWLFJC.js";import"./chunk-V2ZTDMK6.js";import"./chunk-OJQOTNAC.js";import"./chunk-B7NXW7SZ.js";export{b as readControls,a as stateText};
