import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url), __filename = import.meta.url;
var e={manifest:"artifact.json",ledger:"ledger.json",patch:"change.patch",metrics:"metrics.json",refusal:"refused.json"};export{e as a};
