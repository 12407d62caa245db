// The names of classes that are not the program's own.
const PLATFORM =
  /^(java|javax|sun|jdk\.internal|com\.sun\.(jmx|management|proxy)|libcore|dalvik|kotlin|scala)\./;

/** Part of the language's own library, so not the place to look for a fault. */
export const isPlatform = (name: string): boolean => PLATFORM.test(name);

const LIBRARY =
  /^(jdk|android|androidx|kotlinx|jakarta|okhttp3|okio|reactor|akka|ch\.qos|com\.(sun|android|google|fasterxml|zaxxer|mysql|github\.benmanes)|io\.(netty|grpc|vertx|micrometer|undertow|reactivex|lettuce)|org\.(apache|eclipse|springframework|hibernate|slf4j|postgresql|h2|sqlite|glassfish|jboss))\./;

/** Of the platform, or of a well-known library. */
export const isLibrary = (name: string): boolean => isPlatform(name) || LIBRARY.test(name);
