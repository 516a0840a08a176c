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
    OperandIsReadLate "operand-is-read-late" in "graph-building":
        "a left operand is read from its variable after the right operand has assigned that",
    CapturedBindingIsInitialized "captured-binding-is-initialized" in "graph-building":
        "a binding that is read through a closure is taken to be initialized",
    MergeSkipsMiddleBranch "merge-skips-middle-branch" in "graph-building":
        "a variable gets no phi if the first and the last of several branches agree on it",
    HandlerSeesStaleLocal "handler-sees-stale-local" in "graph-building":
        "a handler gets the constant that a local held where its `try` block could first throw",
    ConstantGlobalIsUnwatched "constant-global-is-unwatched" in "graph-building":
        "a global that holds a function is embedded without a dependency",
    HoleIgnoresLaterPrototypeElement "hole-ignores-later-prototype-element" in "graph-building":
        "code that reads a hole as undefined does not depend on the prototypes staying without elements",
    SiblingClosureTakenAsSame "sibling-closure-taken-as-same" in "graph-building":
        "of two closures of one function, the one that was seen first is called for both",
    ArrayIteratorIsUnwatched "array-iterator-is-unwatched" in "graph-building":
        "code that reads an array by index does not depend on the iterator of arrays staying as it is",
    SpreadDropsExtraElements "spread-drops-extra-elements" in "graph-building":
        "a spread array that is longer than those seen so far passes only as many arguments as they did",
    SuperGetterGetsPrototype "super-getter-gets-prototype" in "graph-building":
        "a getter that is reached through `super` runs on the prototype in place of `this`",
    InlinedNewTargetIsCallee "inlined-new-target-is-callee" in "inlining":
        "a base constructor that is inlined into `super()` sees itself as `new.target`",
    ConstructorResumesAsCall "constructor-resumes-as-call" in "inlining":
        "after a deopt inside an inlined constructor, `new` gives what that returns",
    BuiltinDropsArguments "builtin-drops-arguments" in "inlining":
        "an inlined Math.min or Math.max ignores its third argument and any after it",
    AppliedFunctionIsUnguarded "applied-function-is-unguarded" in "inlining":
        "an inlined `call` or `apply` goes to the function that it was applied to before",
    MinOfOneSkipsConversion "min-of-one-skips-conversion" in "inlining":
        "an inlined Math.min or Math.max of one argument gives that back unconverted",
    InlinedArgumentsLackExtras "inlined-arguments-lack-extras" in "inlining":
        "an inlined function's `arguments` ends with its last parameter",
    PeeledConstantStays "peeled-constant-stays" in "loop-peeling":
        "a variable that is a constant after the peeled iteration is taken to keep that value",
    UnusedOperationIsDropped "unused-operation-is-dropped" in "trimming":
        "the checks of an operation with an unused result are dropped, although converting its operands could throw or run code",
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
    TyperOrFromEndPoints "typer-or-from-end-points" in "typer":
        "OR of two ranges is taken to be at most the OR of their maxima",
    TyperSumOmitsNan "typer-sum-omits-nan" in "typer":
        "the type of a sum leaves out the NaN of two opposite infinities",
    TyperFoldsShiftUnmasked "typer-folds-shift-unmasked" in "typer":
        "a constant shifted left by a constant of 32 or more is folded to 0",
    TyperCounterNeverFalls "typer-counter-never-falls" in "typer":
        "a loop variable whose last change adds a positive constant is taken never to fall below its start",
    TyperCeilOmitsMinusZero "typer-ceil-omits-minus-zero" in "typer":
        "the type of Math.ceil leaves out the -0 of a small negative fraction",
    NegatedComparisonFlipped "negated-comparison-flipped" in "typed-lowering":
        "!(a < b) becomes b <= a although an operand may be NaN",
    AddingZeroIsIdentity "adding-zero-is-identity" in "typed-lowering":
        "x + 0 becomes x although x may be -0",
    PowHalfIsSqrt "pow-half-is-sqrt" in "typed-lowering":
        "x ** 0.5 becomes a square root, which differs at -0 and -Infinity",
    SelfDifferenceIsZero "self-difference-is-zero" in "typed-lowering":
        "x - x becomes 0 although x may be NaN or infinite",
    NumberingIgnoresCondition "numbering-ignores-condition" in "typed-lowering":
        "value numbering takes a < b and a <= b for the same",
    BoundsCheckIgnoresLastIteration "bounds-check-ignores-last-iteration" in "typed-lowering":
        "a bounds check is removed for a counter that may be equal to the length",
    ShapeCheckSurvivesCall "shape-check-survives-call" in "load-elimination":
        "a shape check is reused after a call that may reshape the object",
    StoreMissesAlias "store-misses-alias" in "load-elimination":
        "a store is taken not to affect an object that is reached in another way",
    LoopIgnoresCalls "loop-ignores-calls" in "load-elimination":
        "what is known before a loop survives the calls in it",
    BranchFactOutlivesBranch "branch-fact-outlives-branch" in "load-elimination":
        "a comparison that held in one arm of a branch is taken to hold after the arms have joined",
    TypedViewsNeverAlias "typed-views-never-alias" in "load-elimination":
        "a store to a typed array is taken not to affect one of another type on the same buffer",
    TypedStoreIsForwarded "typed-store-is-forwarded" in "load-elimination":
        "a load from a typed array gives what was stored, without its conversion",
    LoopIgnoresInnerLoop "loop-ignores-inner-loop" in "load-elimination":
        "what is known before a loop survives the stores in its inner loops",
    VirtualFieldLacksPhi "virtual-field-lacks-phi" in "escape-analysis":
        "after a branch, a virtual object's field has the value from the first arm",
    VirtualFieldLacksLoopPhi "virtual-field-lacks-loop-phi" in "escape-analysis":
        "a virtual object's field that a loop writes on branches has its first value in each iteration",
    MaterializedShapeIsStale "materialized-shape-is-stale" in "escape-analysis":
        "a deopt makes a virtual object with the shape that it was allocated with",
    ObjectIsMaterializedTwice "object-is-materialized-twice" in "escape-analysis":
        "a deopt makes a virtual object once for each variable that refers to it",
    UnsignedHeldAsSigned "unsigned-held-as-signed" in "simplified-lowering":
        "a result of 2^31 or more is converted as a signed integer",
    MultiplySkipsMinusZeroCheck "multiply-skips-minus-zero-check" in "simplified-lowering":
        "an int32 product gives 0 where it should give -0",
    TruncatedMultiplyWraps "truncated-multiply-wraps" in "simplified-lowering":
        "a truncated product above 2^53 wraps where it should round",
    TruncationCrossesAddition "truncation-crosses-addition" in "simplified-lowering":
        "the fractional operands of a truncated sum are truncated first",
    NanIsTruncatedEarly "nan-is-truncated-early" in "simplified-lowering":
        "the NaN of a remainder by zero becomes 0 before it is added to something",
    DeoptIgnoresZeroSign "deopt-ignores-zero-sign" in "simplified-lowering":
        "a value that only a deopt needs in full loses the sign of its zero",
    UnsignedComparedAsSigned "unsigned-compared-as-signed" in "simplified-lowering":
        "two unsigned values are compared as signed ones",
    MinMaxIgnoresZeroSign "min-max-ignores-zero-sign" in "simplified-lowering":
        "Math.min and Math.max of integers that may be -0 are computed in 32 bits",
    GenericAdditionCommutes "generic-addition-commutes" in "generic-lowering":
        "a constant number on the left of a generic + changes places with the right operand",
    SignedDivisionIsShift "signed-division-is-shift" in "early-optimization":
        "a truncated division by a power of two becomes a shift although the dividend may be negative",
    SignedRemainderIsMask "signed-remainder-is-mask" in "early-optimization":
        "a truncated remainder by a power of two becomes a mask although the dividend may be negative",
    SplitForgetsDeoptUse "split-forgets-deopt-use" in "scheduling":
        "a value is copied into the arms of a branch although a deopt in one of them still needs the original",
    RoundAddsHalf "round-adds-half" in "machine-lowering":
        "Math.round adds a half and floors",
    RemainderSkipsMinusZeroCheck "remainder-skips-minus-zero-check" in "machine-lowering":
        "an int32 remainder gives 0 where it should give -0",
    DivisionSkipsOverflowCheck "division-skips-overflow-check" in "machine-lowering":
        "an int32 division or remainder does not test for the smallest int32 with -1",
    OverflowExitHoldsSum "overflow-exit-holds-sum" in "machine-lowering":
        "after an int32 addition has overflowed in place, the deopt hands over the wrapped sum for its operand",
    SameValueComparesNanBits "same-value-compares-nan-bits" in "machine-lowering":
        "Object.is tells NaNs of different signs apart",
    LateLoadSurvivesGrowth "late-load-survives-growth" in "late-load-elimination":
        "an array's storage is taken to stay in place when the runtime makes room in it",
    FoldedAllocationLacksRoom "folded-allocation-lacks-room" in "allocation-folding":
        "the first of a group of allocations tests for room for itself alone",
    DeadStoreAcrossCall "dead-store-across-call" in "dead-code":
        "a store is dropped for a later one although a call in between may read it",
    DeadStoreAcrossCheck "dead-store-across-check" in "dead-code":
        "a store is dropped for a later one although a check in between may deoptimize",
    UnusedOverflowCheckIsDropped "unused-overflow-check-is-dropped" in "dead-code":
        "a checked int32 operation with an unused result is dropped, although folds have relied on its check",
    UnsignedRestoredAsSigned "unsigned-restored-as-signed" in "deoptimizer":
        "a deopt puts an unsigned value into the frame as a signed one",
    RunningFrameIgnoresInvalidation "running-frame-ignores-invalidation" in "deoptimizer":
        "code whose assumption has broken is unlinked, but its running frames go on",
    LazyDeoptLosesResult "lazy-deopt-loses-result" in "deoptimizer":
        "a lazy deopt completes its call with undefined",
    LateCodeIgnoresBrokenAssumption "late-code-ignores-broken-assumption" in "deoptimizer":
        "code is linked although one of its assumptions broke while it was being compiled",
    OsrEntryLosesLocal "osr-entry-loses-local" in "osr":
        "on entering a loop, a local that the loop does not assign is lost, if it is the last live one",
    OsrCodeServesAnyLoop "osr-code-serves-any-loop" in "osr":
        "the code for entering one loop is used for another loop of its function",
    BaselineMultiplySkipsMinusZero "baseline-multiply-skips-minus-zero" in "baseline":
        "an int32 product in baseline code gives 0 where it should give -0",
    BaselineUnsignedShiftIsSigned "baseline-unsigned-shift-is-signed" in "baseline":
        ">>> in baseline code boxes a result of 2^31 or more as a negative int32",
    BaselineIgnoresPrototypeChange "baseline-ignores-prototype-change" in "baseline":
        "baseline code keeps using what it found on a prototype after that has changed",
    CacheGuardsOnlyFirstPrototype "cache-guards-only-first-prototype" in "inline-caches":
        "a cached inherited property does not notice changes beyond the receiver's own prototype",
    CachedAbsenceIsPermanent "cached-absence-is-permanent" in "inline-caches":
        "a load that found nothing keeps giving undefined after a prototype has gained the property",
    StoreCacheIgnoresReadOnly "store-cache-ignores-read-only" in "inline-caches":
        "a cached store writes to a read-only property",
    CacheIsFilledAfterGetter "cache-is-filled-after-getter" in "inline-caches":
        "a load is cached under the shape that its getter has left the receiver with",
    ForInMissesPrototypeChange "for-in-misses-prototype-change" in "inline-caches":
        "`for-in` reuses the keys that it found for a shape after a prototype has changed",
    UnitStringsAreNoRoots "unit-strings-are-no-roots" in "heap":
        "the collector does not trace the table of one-character strings",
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
