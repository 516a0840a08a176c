import { marked } from "marked";
import first from "text:terser/README.md";
import second from "text:immutable/README.md";
import { note, repeat } from "../support.js";

repeat(40, () => note(marked.parse(first) + marked.parse(second)));
