import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url), __filename = import.meta.url;
var t={converged:0,capped:1,usage:2,escalation:3,halted:4,stillRunning:5};function n(e){return e.halted==="bad-input"?t.usage:t[e.outcome]}export{t as a,n as b};
