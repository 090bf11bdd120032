export const MEGABYTE = 1024 * 1024;

/** Past any of these a reply is refused whole, since a part of it could lack a blocker. */
export const MAX_REPLY_BYTES = 64 * MEGABYTE;
/** Lower, because YAML takes far more time and memory to parse than JSON. */
export const MAX_YAML_BYTES = 8 * MEGABYTE;
export const MAX_FINDINGS = 50_000;
export const MAX_NESTING = 64;
export const MAX_YAML_ALIASES = 1000;
export const MAX_PATH_CHARS = 4096;

/** Past these a text is clipped, with a mark that says so. */
export const MAX_CLASS_CHARS = 200;
export const MAX_TITLE_CHARS = 500;
export const MAX_EVIDENCE_CHARS = 10_000;
