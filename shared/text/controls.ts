/** What would move the cursor, start an escape sequence or reorder a line. */
const CONTROL = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

/** Writes control characters as `\u001b`, which is also how JSON spells them. */
export function escapeControls(text: string): string {
  return text.replace(CONTROL, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** The same, for a text that is shown in several lines. */
export const escapeInLines = (text: string): string => text.replace(/[^\n\t]+/g, escapeControls);

/** For the surroundings of a match, where escapes would push it out of sight. */
export const dotControls = (text: string): string =>
  text.replace(CONTROL, (control) => (control === '\n' ? '↵' : '·'));
