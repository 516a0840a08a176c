//! The one gate that every optional rewrite passes. It counts the rewrite, spends a unit of fuel
//! on it, and can refuse it. With every rewrite refused, the generic paths still give right code.

use std::hash::Hash;

use birdstrike_base::events::signal;

use crate::ir::Origin;

macro_rules! rules {
    ($($phase:literal { $($(#[$doc:meta])* $variant:ident $name:literal,)* })*) => {
        /// An optional rewrite.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Rule {
            $($($(#[$doc])* $variant,)*)*
        }

        const ROWS: &[(Rule, &str, &str)] = &[$($((Rule::$variant, $name, $phase),)*)*];
    };
}

rules! {
    "graph-building" {
        /// Code that has never run becomes a deopt.
        CutUnreachedCode "cut-unreached-code",
        SpeculateInt32 "speculate-int32",
        SpeculateNumber "speculate-number",
        SpeculateString "speculate-string",
        SpeculateReference "speculate-reference",
        SpeculateInitialized "speculate-initialized",
        SpeculateObjectThis "speculate-object-this",
        SpeculateShape "speculate-shape",
        ProbeSharedCache "probe-shared-cache",
        SpeculateElements "speculate-elements",
        SpeculateSymbolKey "speculate-symbol-key",
        SpeculateCallTarget "speculate-call-target",
        EmbedConstantGlobal "embed-constant-global",
        AccessGlobalCell "access-global-cell",
        EmbedConstantProperty "embed-constant-property",
        AllocateInline "allocate-inline",
        /// The rest parameter of an inlined function is built from its arguments.
        AllocateRest "allocate-rest",
        /// A class's field is accessed in place, for the shapes and the private name seen so far.
        SpeculateField "speculate-field",
        EmbedSuperclass "embed-superclass",
        EmbedSuperProperty "embed-super-property",
        /// A `super()` is taken to construct for the one `new.target` that it has seen.
        SpeculateNewTarget "speculate-new-target",
        CallDerivedConstructor "call-derived-constructor",
        /// Whether a loop or a pattern may read an array by index is a test of its shape.
        IterateByIndex "iterate-by-index",
        SkipIteratorClose "skip-iterator-close",
        /// The elements of a short array that is spread become the arguments of a plain call.
        ExpandSpread "expand-spread",
        /// A part of a template, or a computed key, is converted only if it is no string.
        SkipStringConversion "skip-string-conversion",
        /// A deopt may resume at an earlier instruction, if nothing since has had an effect.
        ReuseCheckpoint "reuse-checkpoint",
        /// A sum that is truncated anyway is taken from before its overflow check.
        BypassOverflowCheck "bypass-overflow-check",
        /// A loop's condition bounds its counter inside the loop.
        BoundInductionVariable "bound-induction-variable",
    }
    "inlining" {
        InlineFunction "inline-function",
        InlineConstructor "inline-constructor",
        InlineAccessor "inline-accessor",
        InlineCall "inline-call",
        InlineApply "inline-apply",
        InlineMath "inline-math",
        InlineArrayBuiltin "inline-array-builtin",
        /// `forEach` or one of its kin becomes a call of its loop, which can then be inlined.
        CallArrayLoop "call-array-loop",
        InlineStringBuiltin "inline-string-builtin",
        InlineTypeTest "inline-type-test",
    }
    "loop-peeling" {
        PeelLoop "peel-loop",
    }
    "trimming" {
        DropUnusedOverflowCheck "drop-unused-overflow-check",
    }
    "typed-lowering" {
        /// A node whose type has one value becomes that constant.
        FoldConstant "fold-constant",
        NumberValues "number-values",
        LowerArithmetic "lower-arithmetic",
        LowerComparison "lower-comparison",
        LowerToBoolean "lower-to-boolean",
        LowerTypeOf "lower-typeof",
        LowerThis "lower-this",
        LowerStringLength "lower-string-length",
        LowerInstanceOf "lower-instanceof",
        RemoveTypeCheck "remove-type-check",
        RemoveOverflowCheck "remove-overflow-check",
        RemoveBoundsCheck "remove-bounds-check",
        RemoveConversion "remove-conversion",
        RemoveIdentity "remove-identity",
        FoldShapeTest "fold-shape-test",
        FoldIdentityTest "fold-identity-test",
        /// A typed array keeps its length and its memory, until any buffer is resized or detached.
        AssumeFixedBuffer "assume-fixed-buffer",
        FoldImmutableField "fold-immutable-field",
        FoldNegation "fold-negation",
        ReducePower "reduce-power",
        DivideByPowerOfTwo "divide-by-power-of-two",
    }
    "load-elimination" {
        EliminateLoad "eliminate-load",
        EliminateStore "eliminate-store",
        EliminateCheck "eliminate-check",
        EliminateBranch "eliminate-branch",
    }
    "escape-analysis" {
        ReplaceAllocation "replace-allocation",
    }
    "simplified-lowering" {
        /// Arithmetic and the check of its result become one checked int32 operation.
        FuseOverflowCheck "fuse-overflow-check",
        /// A value whose users take only its low 32 bits is computed in 32 bits.
        Truncate "truncate",
        /// A value whose type fits 32 bits is computed in 32 bits.
        SelectInt32 "select-int32",
    }
    "early-optimization" {
        FoldMachineIdentity "fold-machine-identity",
        FoldRoundTrip "fold-round-trip",
        ReduceStrength "reduce-strength",
        ReassociateConstants "reassociate-constants",
    }
    "scheduling" {
        HoistFromLoop "hoist-from-loop",
        SplitAmongBranches "split-among-branches",
    }
    "deoptimizer" {
        /// An exit hands over a number as it is held, and the deoptimizer boxes it.
        HandOverUnboxed "hand-over-unboxed",
    }
    "machine-lowering" {
        /// Rounding, truncation and the like become instructions, and not calls of the runtime.
        ExpandNumberOperation "expand-number-operation",
        /// Checked int32 arithmetic is done in 32 bits, with a test for each way to fail.
        ExpandCheckedArithmetic "expand-checked-arithmetic",
    }
    "late-load-elimination" {
        EliminateLateLoad "eliminate-late-load",
    }
    "allocation-folding" {
        FoldAllocation "fold-allocation",
    }
    "dead-code" {
        RemoveDeadInstruction "remove-dead-instruction",
        RemoveDeadStore "remove-dead-store",
        /// A block that only branches on its parameter gives way to branches in its predecessors.
        ThreadJump "thread-jump",
    }
}

impl Rule {
    pub fn all() -> impl Iterator<Item = Rule> {
        ROWS.iter().map(|row| row.0)
    }

    pub fn name(self) -> &'static str {
        ROWS[self as usize].1
    }

    pub fn phase(self) -> &'static str {
        ROWS[self as usize].2
    }
}

/// Lives as long as its engine, so that fuel is spent across all compilations of a run.
pub struct Gate {
    is_disabled: Vec<bool>,
    fuel: Option<u64>,
    /// The rewrites of the current compilation, in order, and where each applied.
    pub fired: Vec<(Rule, Origin)>,
    /// For each of those whose subject is known, a hash of the rule and that subject.
    pub signals: Vec<u32>,
}

impl Gate {
    /// `disabled` holds names of rules and of phases.
    pub fn new(disabled: &[String], fuel: Option<u64>) -> Gate {
        let is_named =
            |rule: Rule| disabled.iter().any(|name| name == rule.name() || name == rule.phase());
        let is_disabled = Rule::all().map(is_named).collect();
        Gate { is_disabled, fuel, fired: Vec::new(), signals: Vec::new() }
    }

    /// Ask last, once the rewrite is known to apply.
    pub(crate) fn allows(&mut self, rule: Rule, origin: Origin) -> bool {
        if self.is_disabled[rule as usize] || self.fuel == Some(0) {
            return false;
        }
        self.fuel = self.fuel.map(|fuel| fuel - 1);
        self.fired.push((rule, origin));
        true
    }

    /// Like [`Gate::allows`], and tells the fuzzer what kind of thing the rule applied to.
    pub(crate) fn allows_on(&mut self, rule: Rule, origin: Origin, subject: impl Hash) -> bool {
        let allows = self.allows(rule, origin);
        self.signals.extend(allows.then(|| signal((rule as u8, subject))));
        allows
    }
}
