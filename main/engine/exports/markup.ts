/** Text for XML or HTML, in an element or a quoted attribute. XML forbids most control characters outright. */
export const markupText = (text: string): string =>
  text
    .toWellFormed()
    .replace(/[\p{Cc}\uFFFE\uFFFF]/gu, '\uFFFD')
    .replace(/[&<>"']/g, (special) => `&#${special.charCodeAt(0)};`);
