import { parse } from "@babel/parser";
import source from "text:three/build/three.module.js";
import { note, repeat } from "../support.js";

repeat(10, () => {
  const { program, comments } = parse(source, { sourceType: "module", plugins: ["typescript"] });
  note([program.body.map(({ type, end }) => [type, end]), comments.length]);
});
