import markdownIt from "markdown-it";
import source from "text:terser/README.md";
import { note, repeat } from "../support.js";

const renderer = markdownIt({ linkify: true, typographer: true });

repeat(60, () => note(renderer.render(source)));
