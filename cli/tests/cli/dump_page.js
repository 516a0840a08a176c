// Uses the page of the program in dump.rs as a person would, then replaces it by the outcome.
{
  const all = (selector) => [...document.querySelectorAll(selector)];
  const find = (selector, text) => all(selector).find((found) => found.textContent.includes(text));
  const expect = (selector, ...patterns) => {
    const texts = all(selector).map((found) => found.textContent);
    if (texts.length !== patterns.length || patterns.some((pattern) => !texts.some((text) => pattern.test(text)))) {
      throw new Error(`${selector} is ${JSON.stringify(texts)}, not ${patterns}`);
    }
  };
  // By its place on the screen, so that a hidden or covered element fails.
  const click = (target) => {
    target.scrollIntoView({ block: "center", inline: "nearest" });
    const { left, top, height } = target.getBoundingClientRect();
    const hit = document.elementFromPoint(left + 8, top + height / 2);
    hit.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  };

  let outcome = "The page works.";
  try {
    expect("img, link, [src], [href]");
    expect("#source [data-line='7']", /^\/\/ <\/script><img src=x><!-- \/\* data \*\/ &amp;$/);
    expect("#graph-name", /after typer/);

    click(find("#graph .node", "NumberBitAnd"));
    expect("#graph .selected text", /NumberBitAnd/);
    expect("#graph .input text", /Check\[Int32\] v0/, /Check\[Int32\] v1/);
    expect("#graph .from-input", /^$/, /^$/);
    expect("#source .origin", /const low = a & b/);
    expect("[data-phase=simplified-lowering] .selected", /Int32And/);
    if (!find("#graph .use", "Check") || !find("#bytecode .origin", "r4 & r5")) throw new Error("unlit");

    const column = "[data-phase=typed-lowering]";
    if (!find(`${column} .rewrites`, "-check")) throw new Error("no rewrite is named");
    if (!find(`${column} .row.removed`, "Check[Int32]")) throw new Error("no line is removed");
    click(find(`${column} .row:not(.removed)`, "NumberAdd"));
    expect("#graph-name", /after typed-lowering/);
    expect(`${column} .input`, /NumberBitAnd/, /Check\[Int32\]/);
    expect(`${column} .use`, /Check\[Int32\]/);
    expect("#source .origin", /return low \+ b/);

    for (const tab of all("#phases button")) {
      click(tab);
      const boxes = all("#graph .block").map((block) => block.getBoundingClientRect());
      const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
      if (boxes.length === 0 || boxes.some((a) => boxes.some((b) => a !== b && overlap(a, b)))) {
        throw new Error(`the blocks of ${tab.textContent} are missing or overlap`);
      }
      const pane = document.querySelector("#graph").getBoundingClientRect();
      if (boxes.some((box) => box.left < pane.left || box.right > Math.min(pane.right, innerWidth))) {
        throw new Error(`the graph of ${tab.textContent} is clipped`);
      }
    }

    const menu = document.querySelector("select");
    menu.selectedIndex = 1;
    menu.dispatchEvent(new Event("change"));
    expect("#bytecode .title", /function other/);
  } catch (error) {
    outcome = error.stack;
  }
  document.body.replaceWith(Object.assign(document.createElement("body"), { textContent: outcome }));
}
