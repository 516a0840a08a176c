// Checks the report of a campaign with one finding against `expected`, which the test defines.
try {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const text = (selector) => document.querySelector(selector).innerText;
  const check = (holds, what) => {
    if (!holds) throw new Error(what);
  };
  const { programs, rewrites_never_fired: unreached } = expected.summary;

  check(text(".tiles").startsWith(`1\nfinding\n${programs}\nprograms`), text(".tiles"));
  check(all("#findings .finding[open]").length === 1, "the finding is open");
  check(text(".blame").includes("graph-building"), "the blame");
  check(all(".diff .added").length > 1 && all(".diff .removed").length > 1, "the diff");
  const download = document.querySelector("#findings a[download]").href;
  check(decodeURIComponent(download.split(",")[1]) === expected.program, "the download");

  const hostile = "</pre><img src=x onerror=alert(1)>\"' ]]> &amp; ``` $(id) \\u{1b}[2J\\u{0}\\u{202e}";
  for (const part of [".cause", ".reason", ".program", ".diff", ".blame"]) {
    check(text(part).includes(hostile), `${part} shows ${text(part)}`);
  }
  check(all("[src], link, [href]:not([href^='data:'])").length === 0, "the page loads nothing");

  const lines = all("#time polyline");
  check(lines.length === 2 && lines.every((line) => line.getTotalLength() > 0), "the plots");
  const chips = all("#never-reached .chip").map((chip) => chip.innerText);
  check(unreached.length > 0 && unreached.every((rule) => chips.includes(rule)), "the rules");
  const { scrollWidth, clientWidth } = document.documentElement;
  check(scrollWidth <= clientWidth, "the page fits the window");
  document.body.textContent = "The page works.";
} catch (error) {
  document.body.textContent = error.stack;
}
