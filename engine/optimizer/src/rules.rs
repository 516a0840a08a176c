//! The table of *rules*: the optional rewrites, by phase, in the order of the pipeline. A rule's name
//! is what `--disable` takes, and what blame and snapshots show.

/// The phase of the last rules here. It is no part of the optimizer, but makes block IR too.
pub const REGEXP_COMPILER: &str = "regexp-compiler";

/// What a rule has to do with a failure that needs it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It decides something about the result, and so may be at fault. This is the default.
    Deciding,
    /// It only opens a path through the later phases. Most failures need several such rules, and few
    /// are their fault.
    Opening,
}

macro_rules! rules {
    ($($phase:literal { $($(#[$doc:meta])* $variant:ident $name:literal $(as $role:ident)?,)* })*) => {
        /// An optional rewrite.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Rule {
            $($($(#[$doc])* $variant,)*)*
        }

        const ROWS: &[(Rule, &str, &str, Role)] =
            &[$($((Rule::$variant, $name, $phase, [$(Role::$role,)? Role::Deciding][0]),)*)*];
    };
}

rules! {
    "graph-building" {
        /// Code that has never run becomes a deopt.
        CutUnreachedCode "cut-unreached-code" as Opening,
        SpeculateInt32 "speculate-int32" as Opening,
        SpeculateNumber "speculate-number" as Opening,
        SpeculateString "speculate-string" as Opening,
        SpeculateBigInt "speculate-bigint" as Opening,
        /// Where only the low 64 bits of a BigInt are wanted, only they are computed.
        TruncateBigInt "truncate-bigint",
        SpeculateReference "speculate-reference" as Opening,
        SpeculateInitialized "speculate-initialized" as Opening,
        SpeculateObjectThis "speculate-object-this" as Opening,
        SpeculateShape "speculate-shape" as Opening,
        ProbeSharedCache "probe-shared-cache",
        /// The shared cache is asked inline for a computed name too.
        ProbeByKey "probe-by-key",
        SpeculateElements "speculate-elements" as Opening,
        SpeculateSymbolKey "speculate-symbol-key" as Opening,
        SpeculateCallTarget "speculate-call-target" as Opening,
        /// A method that was picked by its receiver's shape is called by that shape too.
        DispatchCallOnShape "dispatch-call-on-shape",
        EmbedConstantGlobal "embed-constant-global" as Opening,
        AccessGlobalCell "access-global-cell" as Opening,
        EmbedConstantProperty "embed-constant-property" as Opening,
        AllocateInline "allocate-inline" as Opening,
        /// The rest parameter of an inlined function is built from its arguments.
        AllocateRest "allocate-rest" as Opening,
        /// A class's field is accessed in place, for the shapes and the private name seen so far.
        SpeculateField "speculate-field" as Opening,
        EmbedSuperclass "embed-superclass" as Opening,
        EmbedSuperProperty "embed-super-property" as Opening,
        /// A `super()` is taken to construct for the one `new.target` that it has seen.
        SpeculateNewTarget "speculate-new-target" as Opening,
        CallDerivedConstructor "call-derived-constructor" as Opening,
        /// Whether a loop or a pattern may read an array by index is a test of its shape.
        IterateByIndex "iterate-by-index" as Opening,
        SkipIteratorClose "skip-iterator-close",
        /// The elements of a short array that is spread become the arguments of a plain call.
        ExpandSpread "expand-spread" as Opening,
        /// A part of a template, or a computed key, is converted only if it is no string.
        SkipStringConversion "skip-string-conversion",
        /// A deopt may resume at an earlier instruction, if nothing since has had an effect.
        ReuseCheckpoint "reuse-checkpoint",
        /// A sum or a small product that is truncated anyway is taken from before its overflow check.
        BypassOverflowCheck "bypass-overflow-check",
        /// A loop's condition bounds its counter inside the loop.
        BoundInductionVariable "bound-induction-variable",
    }
    "inlining" {
        InlineFunction "inline-function" as Opening,
        InlineConstructor "inline-constructor" as Opening,
        InlineAccessor "inline-accessor" as Opening,
        InlineCall "inline-call" as Opening,
        InlineApply "inline-apply" as Opening,
        /// A call of a bound function becomes one of its target.
        InlineBound "inline-bound" as Opening,
        InlineMath "inline-math" as Opening,
        InlineArrayBuiltin "inline-array-builtin" as Opening,
        /// `forEach` or one of its kin becomes a call of its loop, which can then be inlined.
        CallArrayLoop "call-array-loop" as Opening,
        InlineStringBuiltin "inline-string-builtin" as Opening,
        /// `BigInt`, `BigInt.asUintN`, `Number` and the like.
        InlineConversion "inline-conversion" as Opening,
        InlineTypeTest "inline-type-test" as Opening,
    }
    "loop-peeling" {
        PeelLoop "peel-loop" as Opening,
    }
    "trimming" {
        DropUnusedOverflowCheck "drop-unused-overflow-check",
    }
    "typed-lowering" {
        /// A node whose type has one value becomes that constant.
        FoldConstant "fold-constant",
        NumberValues "number-values",
        LowerArithmetic "lower-arithmetic" as Opening,
        LowerComparison "lower-comparison" as Opening,
        LowerToBoolean "lower-to-boolean" as Opening,
        LowerTypeOf "lower-typeof" as Opening,
        LowerThis "lower-this" as Opening,
        LowerStringLength "lower-string-length" as Opening,
        LowerInstanceOf "lower-instanceof" as Opening,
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
        /// What is asked of a BigInt that was just made from a word is asked of the word.
        UnboxBigInt "unbox-bigint",
        /// Where all paths give such a BigInt, their words are merged.
        UnboxBigIntPhi "unbox-bigint-phi",
        FoldNegation "fold-negation",
        ReducePower "reduce-power",
        DivideByPowerOfTwo "divide-by-power-of-two",
    }
    "load-elimination" {
        EliminateLoad "eliminate-load",
        EliminateStore "eliminate-store",
        EliminateCheck "eliminate-check",
        /// A value that has had an object's shape needs no check that it is an object.
        ShapeProvesObject "shape-proves-object",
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
    "forward-pass" {
        /// A check or a test is left out where its answer is known.
        UseKnownType "use-known-type",
        /// A value, a conversion or a check that dominates an equal one stands for that too.
        UseKnownValue "use-known-value",
        /// A field that was loaded or stored, or that cannot change, is not loaded.
        UseKnownField "use-known-field",
        /// An operator gives way to a simpler one, for what its operands are known to be.
        UseKnownOperands "use-known-operands",
        ComputeInInt32 "compute-in-int32",
        /// A sum of integers whose low 32 bits are wanted is computed again in 32 bits.
        TruncateSum "truncate-sum",
        UnboxPhi "unbox-phi",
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
        /// A store needs no write barrier if no collection can have come since its cell was made.
        SkipBarrierOfNewCell "skip-barrier-of-new-cell",
        /// Nor does it if its value is known to be no cell.
        SkipBarrierOfImmediate "skip-barrier-of-immediate",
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
        /// So does one that only repeats a branch which each of its predecessors has taken.
        ThreadRepeatedBranch "thread-repeated-branch",
    }
    "regexp-compiler" {
        /// A fork whose branches cannot start alike pushes no backtrack entry.
        SkipChoice "skip-choice",
        /// A filter that admits one range is tested by a comparison, and needs no table.
        CompareRange "compare-range",
        /// A set with all or none of the characters beyond Latin-1 is not searched for one of those.
        SkipSetSearch "skip-set-search",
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

    pub fn role(self) -> Role {
        ROWS[self as usize].3
    }
}
