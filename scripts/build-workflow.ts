import { writeFileSync } from "node:fs";
import { FIXER_RULES } from "../lib/agents/prompts/fixer-rules.ts";
import { bundleWorkflow } from "./bundle-workflow.ts";

const FIXER_AGENT = `---
name: fixer
description: Internal to the code-improver workflow, where it fixes a review's findings. Not for direct use.
tools: Read, Grep, Glob, Edit, Write, NotebookEdit, Bash
---

${FIXER_RULES}
`;

writeFileSync("workflows/improve.js", await bundleWorkflow("workflows/improve.ts"));
writeFileSync("agents/fixer.md", FIXER_AGENT);
