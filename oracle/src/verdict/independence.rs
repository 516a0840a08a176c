//! Where two engines that say the same are not two witnesses, since they may have one reason to err.

use crate::observation::{Difference, Ending, Run};

/// Why boa alone cannot clear `ours` against `dissenter`, if it cannot.
pub(super) fn doubt_about_boa(
    source: &str,
    ours: &Run,
    dissenter: &Run,
    difference: &Difference,
) -> Option<&'static str> {
    let [our_value, their_value] =
        difference.first_values([&ours.observation, &dissenter.observation]);
    // Two young parsers often refuse the same odd program, and nothing of it is then compared.
    if matches!(ours.ending(), Ending::Syntax(_)) || our_value.ends_with("SyntaxError") {
        Some("only in refusing the code")
    } else if our_value.ends_with("Error") && their_value.ends_with("Error") {
        // No library chooses between two classes of error.
        None
    } else if may_use_shared_library(source) || has_doubtful_digits(&our_value, &their_value) {
        Some("but may be using the same library")
    } else {
        None
    }
}

/// Whether `dissenter` does what an engine does that has not got a feature yet.
pub(super) fn may_lack_a_feature(subject: &Run, dissenter: &Run, difference: &Difference) -> bool {
    const SIGNS: [&str; 5] =
        ["syntax error", "SyntaxError", "ReferenceError", "TypeError", "undefined"];
    let [_, value] = difference.first_values([&subject.observation, &dissenter.observation]);
    let stops = difference.position() >= dissenter.observation.prints.len()
        && dissenter.observation.has_thrown();
    stops || SIGNS.iter().any(|sign| value.ends_with(sign))
}

/// For big integers, normalization or formatted numbers. This reads only text, and errs toward yes.
fn may_use_shared_library(source: &str) -> bool {
    const NAMES: [&str; 6] =
        [".normalize", ".toFixed", ".toPrecision", ".toExponential", "BigInt", "BigUint"];
    let has_bigint_literal =
        source.as_bytes().windows(2).any(|it| it[0].is_ascii_digit() && it[1] == b'n');
    has_bigint_literal || NAMES.iter().any(|name| source.contains(name))
}

/// Whether two words spell one number, and ours not as Rust's own algorithms do, which no engine
/// here uses.
fn has_doubtful_digits(ours: &str, theirs: &str) -> bool {
    let Some(number) = ours.parse::<f64>().ok().filter(|&it| theirs.parse() == Ok(it)) else {
        return false;
    };
    let digits = |text: &str| {
        let mantissa = text.split('e').next().unwrap_or_default();
        mantissa.replace(['-', '.'], "").trim_matches('0').to_owned()
    };
    // Of the shortest spellings the standard wants the nearest, with a tie going to the even one.
    let shortest = format!("{number:e}");
    let nearest = format!("{number:.*e}", digits(&shortest).len().saturating_sub(1));
    let right = if nearest.parse() == Ok(number) { nearest } else { shortest };
    number.is_normal() && digits(ours) != digits(&right)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_digits_that_rust_does_not_confirm_are_doubtful() {
        for (right, wrong) in [
            ("-5.960464477539063e-8", "-5.9604644775390625e-8"),
            ("2.9802322387695312e-8", "2.9802322387695313e-8"),
        ] {
            assert!(!has_doubtful_digits(right, wrong));
            assert!(has_doubtful_digits(wrong, right));
        }
        assert!(!has_doubtful_digits("0.3", "0.30000000000000004"), "these are two numbers");
    }
}
