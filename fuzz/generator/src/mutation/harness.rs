//! The prelude in a program that is mutated: whether it is there, and how it gets there.

use birdstrike_syntax::tree::with_tree;
use oxc_span::GetSpan;

use crate::{is_subject_function, prelude};

/// Whether the generator wrote it, and so it starts with the prelude.
pub fn is_generated(source: &str) -> bool {
    source.trim_start_matches("\"use strict\";\n").starts_with(prelude::TEXT)
}

/// Whether a function of this name in this program is one under test, and no printing helper.
pub fn is_under_test(source: &str, name: &str) -> bool {
    if is_generated(source) {
        is_subject_function(name)
    } else {
        name != "<script>" && !prelude::HELPERS.contains(&name)
    }
}

/// The functions of this program that are there only to print and count.
pub fn helper_names(source: &str) -> &'static [&'static str] {
    if end(source) > 0 { prelude::HELPERS } else { &[] }
}

/// Where the prelude ends.
pub fn end(source: &str) -> u32 {
    source.find(prelude::TEXT).map_or(0, |start| start + prelude::TEXT.len() - 1) as u32
}

/// Puts the prelude after the directives, and prints what is left over at the end.
pub fn adopt(source: &str) -> String {
    let first =
        with_tree(source, |tree| Some(tree.semantic.nodes().program().body.first()?.span()));
    match first {
        Ok(Some(first)) if end(source) == 0 => {
            let (directives, rest) = source.split_at(first.start as usize);
            format!("{directives}\n{}\n{rest}\n{};\n", prelude::TEXT, prelude::report([]))
        }
        _ => source.to_owned(),
    }
}
