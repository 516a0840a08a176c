import highlighter from "highlight.js";
import source from "text:acorn/dist/acorn.js";
import { note, repeat } from "../support.js";

repeat(5, () => note(highlighter.highlight(source, { language: "javascript" }).value));
