//! The machine code of regular expressions, against the matcher.

use birdstrike_engine::{BackEnd, Error, Limit};

use crate::support::{RANDOM, attempt, run};

const DRAW: &str = r#"
const ATOMS = ["a", "b", "A", "ab", "-a", "\\u20ac", "🐦", ".", "\\w", "\\s", "[^a]", "[b-\\u3000]", "\\1"];
const OPENINGS = ["(", "(", "(?:", "(?=", "(?!", "(?<=", "(?<!"];
function term(depth) {
  if (random(8) === 0) return pick(["^", "$", "\\b", "\\B"]);
  const opening = depth < 2 && random(3) === 0 ? pick(OPENINGS) : "";
  const atom = opening ? opening + pattern(depth + 1) + ")" : pick(ATOMS);
  if (/[=!]/.test(opening) || random(2)) return atom;
  return atom + pick(["*", "+", "?", "{2}", "{1,3}", "{2,}"]) + pick(["", "", "?"]);
}
const several = (most, make) => Array.from({ length: 1 + random(most) }, make);
const pattern = (depth) => several(depth ? 2 : 1, () => several(3, () => term(depth)).join("")).join("|");
function forEachCase(visit) {
  for (let i = 0; i < 400; i++) {
    const regexp = new RegExp(pattern(0) + "()", pick(["d", "di", "dm", "du", "dsu"]));
    for (let j = 0; j < 6; j++) {
      const letters = ["a", "a", "b", "A", "-", " ", "\n", ...(j & 1 ? ["\u20ac", "🐦", "\ud83d"] : [])];
      visit(regexp, "~".repeat(j === 5 ? 15 : 0) + several(9, () => pick(letters)).join(""));
    }
  }
}"#;

#[test]
fn compiled_code_finds_what_the_matcher_finds_in_as_many_steps() {
    let source = format!(
        "{RANDOM}{DRAW} forEachCase((regexp, text) => print(regexp, JSON.stringify(regexp.exec(text)?.indices)));
         print(/(a|b)*?c\\d/.test('ab'.repeat(300) + 'c'));"
    );
    let outcome = |back_end: Option<BackEnd>| {
        let run = run(&source, |options| {
            (options.eager, options.max_steps) = (true, Some(u64::MAX >> 1));
            (options.use_regexp_compiler, options.back_end) = (back_end.is_some(), back_end);
            options.max_tier = birdstrike_engine::Tier::Baseline;
        });
        assert_eq!(run.events.regexp_compilations > 500, back_end.is_some(), "{:?}", run.events);
        (run.prints, run.events.steps)
    };
    let expected = outcome(None);
    assert!(expected.0.iter().filter(|line| line.contains("[[")).count() > 500);
    assert_eq!(outcome(Some(BackEnd::Direct)), expected);
    assert_eq!(outcome(Some(BackEnd::Cranelift)), expected);
}

/// A sticky pattern skips nothing.
#[test]
fn a_search_passes_over_no_place_at_which_the_pattern_matches() {
    let check = r#"forEachCase((regexp, text) => {
      const sticky = new RegExp(regexp, regexp.flags + "y");
      const matchAt = (index) => ((sticky.lastIndex = index), sticky.exec(text));
      const first = Array.from({ length: text.length + 1 }, (_, index) => matchAt(index)).find(Boolean);
      if (String(first?.indices) !== String(regexp.exec(text)?.indices)) print(regexp, text);
    });"#;
    assert_eq!(run(&format!("{RANDOM}{DRAW}{check}"), |_| {}).prints, [""; 0]);
}

#[test]
fn limits_stop_compiled_code() {
    let stopped = |source, configure: fn(&mut birdstrike_engine::Options)| {
        let run = attempt(source, |options| {
            options.eager = true;
            configure(options);
        });
        assert_eq!(run.events.regexp_compilations, 1);
        run.result
    };
    let endless = stopped("/^(a*)*b/.test('a'.repeat(60))", |it| it.max_steps = Some(1000));
    assert!(matches!(endless, Err(Error::Limit(Limit::Steps(_)))), "{endless:?}");
    let deep = stopped("/^(?:(a)|b)*c/.test('a'.repeat(2e6))", |it| it.max_memory = Some(8 << 20));
    assert!(matches!(deep, Err(Error::Limit(Limit::Memory(_)))), "{deep:?}");
}
