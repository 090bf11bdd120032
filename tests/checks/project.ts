export function checkSettings(settings = {}) {
  const unset = { report: null, pin_command: null, test_files: null };
  return { commands: [], timeout_seconds: 60, known_failures: false, require_pins: false, ...unset, ...settings };
}
