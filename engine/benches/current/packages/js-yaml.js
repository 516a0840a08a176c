import { dump, load } from "js-yaml";
import { note, people, repeat } from "../support.js";

const rows = people(1500);

repeat(12, () => note(load(dump({ rows }))));
