//! What changes the language that is compiled.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CompileOptions {
    /// Accepts `%Name(...)` calls.
    pub allow_natives: bool,
    /// Takes `0..$$Name(...)` for `%Name(...)`.
    pub portable_natives: bool,
    /// Whether functions may wait for their first call. Each that waits keeps the whole syntax tree
    /// alive, so code that a program makes from text, of which there can be any amount, does not.
    pub may_defer: bool,
}
