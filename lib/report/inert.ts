/** Each matches the start of something that a forge or a CI service acts on, wherever in a message it stands. */
const ORDERS = [
  // An issue or a merge request, which a word such as "fixes" closes: #12, owner/repo#12, !12, GH-12, or its address.
  /#(?=\w)|!(?=\d)|\bGH-(?=\d)|:(?=\/\/)/,
  // A mention of a person, a team or a bot.
  /@(?=\w)/,
  // A directive: [skip ci], [no ci], [ci-skip], ***NO_CI***, +semver: major.
  /\[(?=[a-z]+(?:[ _-]+[a-z]+){1,3}\\?\])|\bNO(?=\\?_CI)|\+(?=semver)|\bBREAKING(?=[ -]CHANGE)/,
  // A trailer or a slash command: Co-authored-by: …, skip-checks: true, /merge.
  /^[ \t]*(?:[\w-]+(?=[ \t]*:)|\/(?=[a-z]))/,
];
const ORDER = new RegExp(ORDERS.map(({ source }) => source).join("|"), "gim");

/** The text reads the same, but a word joiner (U+2060) in each order keeps a commit or a pull request from giving it. */
export function inert(text: string): string {
  return text.replace(ORDER, "$&\u2060");
}
