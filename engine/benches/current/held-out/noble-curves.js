import { ed25519 } from "@noble/curves/ed25519.js";
import { below, note, repeat } from "../support.js";

const bytes = () => Uint8Array.from({ length: 32 }, () => below(256));

repeat(120, () => {
  const [secret, message] = [bytes(), bytes()];
  const signature = ed25519.sign(message, secret);
  note([signature.join(), ed25519.verify(signature, message, ed25519.getPublicKey(secret))]);
});
