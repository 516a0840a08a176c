//! Random patterns against another implementation, and the limits.

use birdstrike_base::random::RandomSequence;
use birdstrike_regexp::{Flags, MAX_NESTING, Matcher, Monitor, Program, Refusal, UNSET, Unit};

/// Stops a search after so many reports.
struct Budget(u32);

impl Monitor for Budget {
    type Stop = ();

    fn report(&mut self, _: usize) -> Result<(), ()> {
        self.0 = self.0.checked_sub(1).ok_or(())?;
        Ok(())
    }
}

type Groups = Vec<Option<std::ops::Range<usize>>>;

fn compile(source: &str, flags: &str) -> Result<Program, Refusal> {
    let source: Vec<_> = source.encode_utf16().collect();
    birdstrike_regexp::compile(&source, Flags::among(flags.encode_utf16()))
}

fn find<U: Unit>(program: &Program, text: &[U]) -> Result<Option<Groups>, ()> {
    let range = |pair: &[u32]| (pair[0] != UNSET).then(|| pair[0] as usize..pair[1] as usize);
    let mut matcher = Matcher::default();
    let bounds = matcher.find((program, None), text, 0, false, &mut Budget(1000))?;
    Ok(bounds.map(|bounds| bounds.chunks(2).map(range).collect()))
}

fn pattern(random: &mut RandomSequence, depth: u32) -> String {
    let term = |random: &mut RandomSequence| {
        let atom = match random.below(if depth == 0 { 7 } else { 10 }) {
            0 => return random.pick(&["^", "$", "\\b", "\\B"]).to_owned(),
            1..7 => random
                .pick(&["a", "a", "b", "B", ".", "[ab]", "[^a]", "\\s", "\\w", "😀"])
                .to_owned(),
            7 => {
                let look = random.pick(&["=", "!", "<=", "<!"]);
                return format!("(?{look}{})", pattern(random, depth - 1));
            }
            _ => format!("({}{})", random.pick(&["", "?:"]), pattern(random, depth - 1)),
        };
        atom + random
            .pick(&["", "", "", "", "*", "+", "?", "*?", "+?", "??", "{2}", "{1,3}", "{0,2}?"])
    };
    let alternative = |random: &mut RandomSequence| -> String {
        (0..1 + random.below(3)).map(|_| term(random)).collect()
    };
    let count = 1 + random.below(2);
    (0..count).map(|_| alternative(random)).collect::<Vec<_>>().join("|")
}

#[test]
fn random_patterns_match_as_in_regress() {
    let mut random = RandomSequence::seeded(1);
    for _ in 0..4000 {
        let (source, flags) = (pattern(&mut random, 1), random.pick(&["u", "iu", "mu", "su"]));
        let program = compile(&source, flags).unwrap();
        let options = regress::Flags { no_opt: true, ..flags.into() };
        let reference = regress::Regex::with_flags(&source, options).unwrap();
        for length in 0..8 {
            let text: String =
                (0..length).map(|_| random.pick(&["a", "a", "b", "B", " ", "\n", "😀"])).collect();
            let wide: Vec<_> = text.encode_utf16().collect();
            let expected = reference.find_from_utf16(&wide, 0).next();
            let expected = Ok(expected.map(|found| found.groups().collect()));
            assert_eq!(find(&program, &wide), expected, "/{source}/{flags} in {text:?}");
            if text.is_ascii() {
                assert_eq!(
                    find(&program, text.as_bytes()),
                    expected,
                    "/{source}/{flags} in {text:?}"
                );
            }
        }
    }
}

#[test]
fn no_source_makes_it_panic() {
    let pieces = r"( ) (? (?< > [ [^ ] { } \ \k< \p{ \q{ \u \c - -- && | * ? : = a L 1 , i 😀";
    let (pieces, mut random): (Vec<_>, _) =
        (pieces.split(' ').collect(), RandomSequence::seeded(2));
    let mut valid = 0;
    for _ in 0..50_000 {
        let source: String = (0..random.below(8)).map(|_| random.pick(&pieces)).collect();
        if let Ok(program) = compile(&source, random.pick(&["", "i", "u", "iv"])) {
            valid += 1;
            find(&program, b"aL1-").unwrap();
        }
    }
    assert!(valid > 5000);
}

#[test]
fn the_monitor_ends_a_search_that_would_not() {
    let text = [b'a'; 100];
    for source in ["(a*)*b", "(a|a)+b", "(?:){1000000000}", "a*a*a*a*a*a*a*a*b"] {
        assert_eq!(find(&compile(source, "").unwrap(), &text), Err(()), "{source}");
    }
}

#[test]
fn a_leading_loop_reads_a_long_text_once() {
    assert_eq!(find(&compile(r"(\s+)x", "").unwrap(), &[b' '; 100_000]), Ok(None));
}

#[test]
fn nesting_has_a_limit() {
    for (open, close) in [("(", ")"), ("(?:a|", ")*"), ("(?<=", ")"), ("[", "]")] {
        let nested =
            |depth| compile(&format!("{}a{}", open.repeat(depth), close.repeat(depth)), "v");
        assert!(nested(MAX_NESTING).is_ok());
        assert!(matches!(nested(MAX_NESTING + 2), Err(Refusal::TooLarge(_))));
    }
}

#[test]
fn what_would_compile_in_quadratic_time_is_refused() {
    let names = "(?<a>x)|".repeat(5000) + &r"\k<a>".repeat(5000);
    let nested = "(".repeat(999) + &"a?".repeat(20_000) + &")+".repeat(999);
    for source in [names, nested] {
        assert!(matches!(compile(&source, ""), Err(Refusal::TooLarge(_))));
    }
}
