import { transform } from "sucrase";
import source from "text:three/build/three.module.js";
import { note, repeat } from "../support.js";

repeat(10, () => note(transform(source, { transforms: ["typescript", "imports"] }).code));
