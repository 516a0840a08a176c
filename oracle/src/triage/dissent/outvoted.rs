//! Finds where all jurors agree against us, although each has left us earlier on.

use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::observation::Observation;

/// Whether the prints of all runs match up by their numbers.
pub(super) fn are_aligned(ours: &Observation, jurors: &[&Observation]) -> bool {
    jurors.iter().all(|juror| juror.prints.len() == ours.prints.len())
}

/// The places before any touch at which we have one line and all `jurors` another. How a run ends
/// counts as its last line.
pub(super) fn outvoted_lines(
    ours: &Observation,
    jurors: &[&Observation],
) -> Vec<(usize, [String; 2])> {
    let lines_of = |run: &Observation| [&run.prints[..], &[run.outcome()]].concat();
    let our_lines = lines_of(ours);
    let theirs = Vec::from_iter(jurors.iter().map(|juror| align(&our_lines, lines_of(juror))));
    let end = ours.touches.iter().map(|touch| touch.prints_before).min().unwrap_or(usize::MAX);
    let outvoted = |(index, line): (usize, String)| {
        let other = theirs.first()?[index].clone().filter(|other| *other != line)?;
        let is_of_all = theirs.iter().all(|juror| juror[index].as_ref() == Some(&other));
        is_of_all.then_some((index, [line, other]))
    };
    our_lines.into_iter().enumerate().take(end).filter_map(outvoted).collect()
}

/// Two lines without the words that both begin with, and those that both end with.
pub(super) fn differing_part(lines: &[String; 2]) -> [String; 2] {
    let [left, right] = lines.each_ref().map(|line| Vec::from_iter(line.split(' ')));
    let start = left.iter().zip(&right).take_while(|(a, b)| a == b).count();
    let [left, right] = [&left[start..], &right[start..]];
    let end = left.iter().rev().zip(right.iter().rev()).take_while(|(a, b)| a == b).count();
    [left, right].map(|words| words[..words.len() - end].join(" "))
}

/// For each of our lines, the one that stands in its place among theirs.
fn align(ours: &[String], theirs: Vec<String>) -> Vec<Option<String>> {
    /// A diff of two runs that have nothing in common takes quadratic time.
    const MAX_LINES: usize = 3000;
    if ours.len() == theirs.len() {
        return theirs.into_iter().map(Some).collect();
    }
    let mut aligned = vec![None; ours.len()];
    let [old, new] = [ours, &theirs].map(|lines| &lines[..lines.len().min(MAX_LINES)]);
    for operation in capture_diff_slices(Algorithm::Myers, old, new) {
        if let (DiffTag::Equal | DiffTag::Replace, old, new) = operation.as_tag_tuple() {
            old.zip(new).for_each(|(old, new)| aligned[old] = Some(theirs[new].clone()));
        }
    }
    aligned
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_differing_part_has_every_difference_and_whole_words() {
        let part = |left: &str, right: &str| differing_part(&[left, right].map(str::to_owned));
        assert_eq!(part("1 20 3 4 5", "1 21 3 x 5"), ["20 3 4", "21 3 x"]);
        assert_eq!(part("1 1", "1 1 1"), ["", "1"]);
    }
}
