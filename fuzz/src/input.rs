//! From libFuzzer's bytes to a program.

use std::fmt;

use arbitrary::{Arbitrary, Unstructured};
use birdstrike_generator::internal::program_of_input;

/// The generated program or the mutant that the bytes stand for or, with `IS_TEXT`, any text.
pub struct Program<const IS_TEXT: bool = false> {
    pub source: String,
    /// libFuzzer names an artifact after the SHA-1 of its bytes.
    pub(crate) hash: String,
}

pub type Text = Program<true>;

impl<'a, const IS_TEXT: bool> Arbitrary<'a> for Program<IS_TEXT> {
    fn arbitrary(input: &mut Unstructured<'a>) -> arbitrary::Result<Self> {
        let bytes = input.bytes(input.len())?;
        let source = if IS_TEXT {
            String::from_utf8_lossy(bytes).into_owned()
        } else {
            program_of_input(bytes)
        };
        Ok(Program { source, hash: hash(bytes) })
    }
}

/// What `cargo fuzz fmt` shows.
impl<const IS_TEXT: bool> fmt::Debug for Program<IS_TEXT> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&without_controls(&self.source))
    }
}

pub(crate) fn hash(bytes: &[u8]) -> String {
    sha1_smol::Sha1::from(bytes).hexdigest()
}

/// `text`, without the control characters that would reach a terminal.
pub(crate) fn without_controls(text: &str) -> String {
    text.replace(|it: char| it.is_control() && !matches!(it, '\n' | '\t'), "\u{fffd}")
}
