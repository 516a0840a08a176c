//! The passes, and the order in which they run.

use birdstrike_syntax::change::Change;
use birdstrike_syntax::tree::Tree;

mod callbacks;
mod code_in_strings;
mod elements;
mod flatten_properties;
mod hoist;
mod inline_functions;
mod inline_methods;
mod inline_variables;
mod join_lines;
mod leading_zeros;
mod literals;
mod loops;
mod modifiers;
mod observed_values;
mod parameters;
mod patterns;
mod print_directly;
mod print_earlier;
mod print_on_entry;
mod propagate;
mod regexps;
mod rename;
mod split_arrays;
mod statements;
mod unreached;
mod unroll;
mod unwrap;

pub trait Pass {
    /// Changes to try, the most promising first. Applying one should leave those before it in the
    /// list as they are, because the search carries on at the same index.
    ///
    /// `probe_output` is what the reference run of [`Pass::probe`] printed, or empty.
    fn changes(&self, tree: &Tree, probe_output: &[String]) -> Vec<Change>;

    /// An instrumented copy of the program, for a pass that needs to see it run.
    fn probe(&self, _: &Tree) -> Option<String> {
        None
    }

    /// Whether to begin by trying all changes at once.
    fn mostly_succeeds(&self) -> bool {
        false
    }
}

pub const UNREACHED: &dyn Pass = &unreached::Unreached;

/// Passes that remove much with each test.
pub const COARSE: &[&dyn Pass] = &[UNREACHED, &statements::Statements];

pub const FINE: &[&dyn Pass] = &[
    &print_directly::PrintDirectly,
    &flatten_properties::FlattenProperties,
    &unwrap::Unwrap,
    &elements::Elements,
    &parameters::Parameters,
    &patterns::Patterns,
    &modifiers::Modifiers,
    &loops::Loops,
    &print_earlier::PrintEarlier,
    &print_on_entry::PrintOnEntry,
    &observed_values::ObservedValues,
    &hoist::Hoist,
    &inline_variables::InlineVariables,
    &propagate::Propagate,
    &inline_functions::InlineFunctions,
    &unroll::Unroll,
    &split_arrays::SplitArrays,
    &inline_methods::InlineMethods,
    &callbacks::Callbacks,
    &code_in_strings::CodeInStrings,
    &literals::Literals,
    &regexps::RegExps,
];

/// Passes that only help the reader, and so run once, at the end.
pub const FINISHING: &[&dyn Pass] =
    &[&rename::Rename, &leading_zeros::LeadingZeros, &join_lines::JoinLines];
