// The parts of the web platform that some packages mention as they load, the same in every engine.

export class TextEncoder {
  encode = (text) => Uint8Array.from(unescape(encodeURIComponent(text)), (unit) => unit.charCodeAt(0));
}

export class TextDecoder {
  decode = (bytes) => decodeURIComponent(escape(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")));
}

export class AbortController {}
