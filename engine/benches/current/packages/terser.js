import { minify } from "terser";
import source from "text:acorn/dist/acorn.js";
import { note, repeat } from "../support.js";

repeat(1, async () => note((await minify(source)).code));
