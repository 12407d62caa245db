/** How the product's own messages start. Anything else may be a file's name, whose case matters. */
const OPENING =
  /^(?:its?|the|their|there|this|that|you|an?(?! (?:cannot|is|was|has) )|no|only|several|wrong|unexpected|capturing|values|whole|entries|objects) /;

/** Messages are written to follow a file's name, as they do in a terminal. */
export const asSentence = (message: string): string =>
  OPENING.test(message) ? message[0].toUpperCase() + message.slice(1) : message;
