//! The embedder's side of an engine.

/// Where an engine's output goes.
pub trait Host {
    /// Receives the text of one call of `print` or `console.log`, without a line end.
    fn print(&mut self, text: &str);

    /// Receives the output of the trace options, without a final line end.
    fn trace(&mut self, text: &str) {
        eprintln!("{text}");
    }

    /// Receives the name of a native whose result the program needs, from `$host.lacks`.
    #[doc(hidden)]
    fn lacks(&mut self, _native: &str) {}
}
