//! Writes mutants into a file's text. All else stays as it is, line numbers included.

use std::ops::Range;

/// Stands for the mutant's slot in an edit's text.
pub const SLOT: &str = "$SLOT";

/// Puts text around a piece of code, and may change tokens inside it.
#[derive(Clone, Debug)]
pub struct Edit {
    pub range: Range<usize>,
    pub before: String,
    pub after: String,
    /// Two edits may ask for the same replacement, which is then made once.
    pub replacements: Vec<(Range<usize>, String)>,
}

impl Edit {
    pub fn around(range: Range<usize>, before: impl Into<String>, after: &str) -> Edit {
        Edit { range, before: before.into(), after: after.into(), replacements: Vec::new() }
    }

    pub fn replacing(mut self, range: Range<usize>, text: impl Into<String>) -> Edit {
        self.replacements.push((range, text.into()));
        self
    }
}

/// In the order in which they are written at one position.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    After,
    Before,
    Replacement,
}

/// Applies `edits`, of which an outer one comes before those inside it. Also returns where each of
/// them lies in the new text.
pub fn apply(source: &str, edits: &[(u16, &Edit)]) -> (String, Vec<Range<usize>>) {
    let mut parts = Vec::new();
    for (index, (slot, edit)) in edits.iter().enumerate() {
        let Range { start, end } = edit.range;
        let mut add = |range: Range<usize>, part, text: &str| {
            parts.push((range, part, index, text.replace(SLOT, &slot.to_string())));
        };
        add(start..start, Part::Before, &edit.before);
        add(end..end, Part::After, &edit.after);
        for (range, text) in &edit.replacements {
            add(range.clone(), Part::Replacement, text);
        }
    }
    parts.sort_by_key(|&(ref range, part, index, _)| {
        let nesting = if part == Part::After { edits.len() - index } else { index };
        (range.start, part, range.end, nesting)
    });

    let (mut text, mut copied) = (String::new(), 0);
    let mut places = vec![0..0; edits.len()];
    for (range, part, index, piece) in parts {
        if range.start < copied {
            continue;
        }
        text.push_str(&source[copied..range.start]);
        copied = range.end;
        if part == Part::Before {
            places[index].start = text.len();
        }
        text.push_str(&piece);
        if part == Part::After {
            places[index].end = text.len();
        }
    }
    text.push_str(&source[copied..]);
    (text, places)
}
