//! Planted faults: mistakes that real JITs have made, which can be switched on one at a time to
//! measure the fuzzer.
//!
//! To plant one, add a row here and one `options.planted(..)` condition at its site.

macro_rules! faults {
    ($($variant:ident $name:literal in $phase:literal: $description:literal,)*) => {
        /// A mistake that the engine makes on request.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Fault {
            $(#[doc(hidden)] $variant,)*
        }

        const ROWS: &[(Fault, &str, &str, &str)] =
            &[$((Fault::$variant, $name, $phase, $description),)*];
    };
}

faults! {
    TyperMultiplyOmitsMinusZero "typer-multiply-omits-minus-zero" in "typer":
        "the type of a product leaves out -0",
    UnsignedHeldAsSigned "unsigned-held-as-signed" in "simplified-lowering":
        "a result of 2^31 or more is converted as a signed integer",
    NegatedComparisonFlipped "negated-comparison-flipped" in "typed-lowering":
        "!(a < b) becomes b <= a although an operand may be NaN",
    ShapeCheckSurvivesCall "shape-check-survives-call" in "load-elimination":
        "a shape check is reused after a call that may reshape the object",
    DeoptRepeatsStore "deopt-repeats-store" in "graph-building":
        "a deopt resumes before a store that has already happened",
}

impl Fault {
    /// Every fault that is compiled in: none without the `planted-faults` feature.
    pub fn all() -> impl Iterator<Item = Fault> {
        ROWS.iter().map(|row| row.0).filter(|_| cfg!(feature = "planted-faults"))
    }

    pub fn from_name(name: &str) -> Option<Fault> {
        Fault::all().find(|fault| fault.name() == name)
    }

    pub fn name(self) -> &'static str {
        ROWS[self as usize].1
    }

    /// The phase that makes the mistake.
    pub fn phase(self) -> &'static str {
        ROWS[self as usize].2
    }

    pub fn description(self) -> &'static str {
        ROWS[self as usize].3
    }
}
