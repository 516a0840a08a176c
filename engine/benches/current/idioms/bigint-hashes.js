import { note, repeat, word } from "../support.js";

const MASK = (1n << 64n) - 1n;

function fnv1a(text) {
  let hash = 0xcbf29ce484222325n;
  for (let i = 0; i < text.length; i++) hash = BigInt.asUintN(64, (hash ^ BigInt(text.charCodeAt(i))) * 0x100000001b3n);
  return hash;
}

function splitMix(seed) {
  let z = (seed + 0x9e3779b97f4a7c15n) & MASK;
  z = ((z ^ (z >> 30n)) * 0xbf58476d1ce4e5b9n) & MASK;
  z = ((z ^ (z >> 27n)) * 0x94d049bb133111ebn) & MASK;
  return z ^ (z >> 31n);
}

function power(base, exponent, modulus) {
  let result = 1n;
  for (; exponent > 0n; exponent >>= 1n, base = (base * base) % modulus) if (exponent & 1n) result = (result * base) % modulus;
  return result;
}

const lines = Array.from({ length: 2000 }, () => Array.from({ length: 12 }, word).join(" "));
const table = new BigUint64Array(256);

repeat(30, () => {
  for (const line of lines) {
    const hash = splitMix(fnv1a(line));
    table[Number(hash & 255n)] ^= hash + power(hash % 1000n, 1_000_000_005n, 1_000_000_007n);
  }
  note(table.join());
});
