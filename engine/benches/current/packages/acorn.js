import { parse } from "acorn";
import source from "text:three/build/three.core.js";
import { note, repeat } from "../support.js";

repeat(8, () => {
  const { body } = parse(source, { ecmaVersion: "latest", sourceType: "module", locations: true });
  note(body.map(({ type, loc }) => [type, loc.end.line]));
});
