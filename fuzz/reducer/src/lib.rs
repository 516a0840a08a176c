//! Internal to Birdstrike: shrinks a JavaScript program while a predicate holds.
//!
//! A pass reads the syntax tree and its scopes, and proposes edits to the text. A proposal need
//! not keep the program's meaning, since the predicate judges it. The search offers only
//! candidates that have no new parser error, use no new undeclared name and are strictly smaller,
//! so it always ends. Early errors are left to the predicate. A program of which oxc cannot build a
//! tree is cut as text, until it can.

mod candidate;
mod passes;
mod probe;
mod search;
mod text;

use birdstrike_syntax::tree::{MAX_TOKENS, ParseError};

/// What a reduction needs from its caller.
pub trait Environment {
    /// The index of the first candidate that still shows the failure. They may be tested in
    /// parallel, but the answer must be the lowest such index.
    fn first_interesting(&mut self, candidates: &[String]) -> Option<usize>;

    /// The most candidates to offer at once. The result does not depend on it.
    fn batch_size(&self) -> usize;

    /// The lines that the reference engine prints for this script, also if it ends by throwing.
    /// `None` if there is no reference engine or it could not finish.
    fn run_reference(&mut self, source: &str) -> Option<Vec<String>>;

    /// Reports each new best program.
    fn improved(&mut self, best: &str);

    /// Asked before each batch. Once it is true, the best program so far is the result.
    fn should_stop(&self) -> bool;
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReduceError {
    #[error("syntax error: {0}")]
    Syntax(String),
    #[error("the program is too large to parse: it has over {MAX_TOKENS} tokens")]
    TooLarge,
    #[error("the program does not show the failure")]
    NotInteresting,
}

impl From<ParseError> for ReduceError {
    fn from(error: ParseError) -> Self {
        match error {
            ParseError::Syntax(message) => ReduceError::Syntax(message),
            ParseError::TooLarge => ReduceError::TooLarge,
        }
    }
}

/// Shrinks a script, and returns the smallest one that the environment found interesting.
///
/// The result is formatted and has no comments, unless the failure depends on the layout or on
/// syntax that oxc lacks. The only error is [`ReduceError::NotInteresting`].
pub fn reduce(source: &str, environment: &mut dyn Environment) -> Result<String, ReduceError> {
    let mut search = search::Search::start(source, environment)?;
    search.run();
    Ok(search.into_best())
}

/// Deletes only the statements that the reference run never reaches, which takes few tests.
pub fn drop_unreached(
    source: &str,
    environment: &mut dyn Environment,
) -> Result<String, ReduceError> {
    let mut search = search::Search::start(source, environment)?;
    search.run_once(passes::UNREACHED);
    Ok(search.into_best())
}
