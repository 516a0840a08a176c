//! What changes the language that is compiled.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CompileOptions {
    /// Accepts `%Name(...)` calls.
    pub allow_natives: bool,
    /// Takes `0..$$Name(...)` for `%Name(...)`.
    pub portable_natives: bool,
}
