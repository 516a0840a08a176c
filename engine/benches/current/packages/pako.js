import { deflate, inflate } from "pako";
import source from "text:three/build/three.module.js";
import { note, repeat } from "../support.js";

const bytes = Uint8Array.from(source, (character) => character.charCodeAt(0));

repeat(12, () => {
  const packed = deflate(bytes);
  note([packed.length, inflate(packed).reduce((sum, byte) => sum + byte)]);
});
