//! Planted faults: mistakes that real JITs have made, which can be switched on one at a time to
//! measure the fuzzer.
//!
//! To plant one, add a row here and one `options.planted(..)` condition at its site. Ask last,
//! once the mistake is known to apply, since asking counts as reaching the fault.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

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
    DeoptRepeatsStore "deopt-repeats-store" in "graph-building":
        "a deopt resumes before a store to a captured variable that has already happened",
    HoleyDoubleReadAsValue "holey-double-read-as-value" in "graph-building":
        "a hole among doubles is read as a number",
    ConstructorResumesAsCall "constructor-resumes-as-call" in "inlining":
        "after a deopt inside an inlined constructor, `new` gives what that returns",
    BuiltinDropsArguments "builtin-drops-arguments" in "inlining":
        "an inlined Math.min or Math.max ignores its third argument and any after it",
    TyperMultiplyOmitsMinusZero "typer-multiply-omits-minus-zero" in "typer":
        "the type of a product leaves out -0",
    TyperDivideOmitsNan "typer-divide-omits-nan" in "typer":
        "the type of a quotient leaves out NaN",
    TyperNegativeMaskIsSmall "typer-negative-mask-is-small" in "typer":
        "AND with a negative mask is taken to be no larger than the mask's magnitude",
    TyperAbsStaysInt32 "typer-abs-stays-int32" in "typer":
        "Math.abs of an int32 is taken to be an int32",
    TyperInclusiveBoundIsStrict "typer-inclusive-bound-is-strict" in "typer":
        "a counter that is at most, or at least, a limit is taken never to reach it",
    NegatedComparisonFlipped "negated-comparison-flipped" in "typed-lowering":
        "!(a < b) becomes b <= a although an operand may be NaN",
    AddingZeroIsIdentity "adding-zero-is-identity" in "typed-lowering":
        "x + 0 becomes x although x may be -0",
    PowHalfIsSqrt "pow-half-is-sqrt" in "typed-lowering":
        "x ** 0.5 becomes a square root, which differs at -0 and -Infinity",
    ShapeCheckSurvivesCall "shape-check-survives-call" in "load-elimination":
        "a shape check is reused after a call that may reshape the object",
    StoreMissesAlias "store-misses-alias" in "load-elimination":
        "a store is taken not to affect an object that is reached in another way",
    LoopIgnoresCalls "loop-ignores-calls" in "load-elimination":
        "what is known before a loop survives the calls in it",
    VirtualFieldLacksPhi "virtual-field-lacks-phi" in "escape-analysis":
        "after a branch, a virtual object's field has the value from the first arm",
    UnsignedHeldAsSigned "unsigned-held-as-signed" in "simplified-lowering":
        "a result of 2^31 or more is converted as a signed integer",
    MultiplySkipsMinusZeroCheck "multiply-skips-minus-zero-check" in "simplified-lowering":
        "an int32 product gives 0 where it should give -0",
    TruncatedMultiplyWraps "truncated-multiply-wraps" in "simplified-lowering":
        "a truncated product above 2^53 wraps where it should round",
    SignedDivisionIsShift "signed-division-is-shift" in "early-optimization":
        "a truncated division by a power of two becomes a shift although the dividend may be negative",
    RoundAddsHalf "round-adds-half" in "machine-lowering":
        "Math.round adds a half and floors",
    RemainderSkipsMinusZeroCheck "remainder-skips-minus-zero-check" in "machine-lowering":
        "an int32 remainder gives 0 where it should give -0",
    UnsignedRestoredAsSigned "unsigned-restored-as-signed" in "deoptimizer":
        "a deopt puts an unsigned value into the frame as a signed one",
    RunningFrameIgnoresInvalidation "running-frame-ignores-invalidation" in "deoptimizer":
        "code whose assumption has broken is unlinked, but its running frames go on",
    OsrEntryLosesLocal "osr-entry-loses-local" in "osr":
        "on entering a loop, a local that the loop does not assign is lost, if it is the last live one",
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

/// Tells the copies of one engine's options whether its planted fault has taken effect.
#[derive(Clone, Debug, Default)]
pub struct Tripwire(Arc<AtomicBool>);

impl Tripwire {
    pub(crate) fn trip(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_tripped(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// It is no setting, so it never makes two sets of options differ.
impl PartialEq for Tripwire {
    fn eq(&self, _: &Tripwire) -> bool {
        true
    }
}
