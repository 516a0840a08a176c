// What the programs share: a checksum of their results, and repeatable input.

let checksum = 0;

export function note(result) {
  const text = typeof result === "string" ? result : JSON.stringify(result);
  for (let i = 0; i < text.length; i++) checksum = (Math.imul(checksum, 31) + text.charCodeAt(i)) | 0;
}

/** Calls `work` so many times, and prints the checksum of all that was noted. */
export async function repeat(times, work) {
  for (let round = 0; round < times; round++) await work(round);
  print(`digest ${checksum}`);
}

let state = 1;

/** An integer from 0 up to but not including `bound`. */
export function below(bound) {
  state = (Math.imul(state, 1103515245) + 12345) >>> 0;
  return (state >>> 8) % bound;
}

const SYLLABLES = ["an", "bel", "cor", "da", "en", "fi", "gor", "hu", "is", "jo", "ka", "lum", "mer", "no"];

export const word = () => Array.from({ length: 1 + below(3) }, () => SYLLABLES[below(SYLLABLES.length)]).join("");

export const people = (count) =>
  Array.from({ length: count }, (_, id) => ({
    id,
    name: `${word()} ${word()}`,
    age: 18 + below(60),
    score: below(10_000) / 8,
    active: below(3) > 0,
    tags: Array.from({ length: below(5) }, word),
    address: { city: word(), street: `${word()} <${below(99)}> & co` },
  }));
