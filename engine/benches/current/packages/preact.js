import { createContext, h } from "preact";
import { useContext, useMemo, useState } from "preact/hooks";
import { render } from "preact-render-to-string";
import { note, people, repeat } from "../support.js";

const Theme = createContext("light");
const Tag = ({ children, ...rest }) => h("b", { class: useContext(Theme), ...rest }, children);

function Row({ name, score, tags, address: { street } }) {
  const [isOpen] = useState(score > 600);
  const style = useMemo(() => ({ marginLeft: score % 9, fontWeight: "bold" }), [score]);
  return h("li", { style, title: street }, name, isOpen && tags.map((tag) => h(Tag, { key: tag, id: tag }, tag)));
}

const rows = people(1000);

repeat(150, () => note(render(h(Theme.Provider, { value: "dark" }, h("ul", null, rows.map((row) => h(Row, row)))))));
