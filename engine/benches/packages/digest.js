// Prints a result as its length and a hash, so that long ones can be compared line by line.
function report(name, value) {
  const show = (key, part) =>
    part instanceof Map || part instanceof Set ? [...part]
    : part instanceof RegExp || typeof part === "bigint" || part === undefined ? String(part)
    : part;
  const text = typeof value === "string" ? value : JSON.stringify(value, show);
  let hash = 0;
  for (let i = 0; i < text.length; i++) hash = (Math.imul(hash, 31) + text.charCodeAt(i)) | 0;
  print(name, text.length, hash);
}
