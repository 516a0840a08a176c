import ts from "typescript";
import source from "text:acorn/dist/acorn.mjs";
import { note, repeat } from "../support.js";

const TARGETS = ["ES5", "ES2022"];
repeat(4, (round) => note(ts.transpileModule(source, { compilerOptions: { target: TARGETS[round % 2] } }).outputText));
