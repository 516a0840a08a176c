//! Touches: uses of behaviour that the standard leaves open.

macro_rules! touch_kinds {
    ($($variant:ident: $description:literal,)*) => {
        /// A kind of behaviour that the standard leaves open.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum TouchKind {
            $(#[doc = $description] $variant,)*
        }

        impl TouchKind {
            pub fn description(self) -> &'static str {
                match self {
                    $(TouchKind::$variant => $description,)*
                }
            }
        }
    };
}

touch_kinds! {
    ErrorText: "the text of an engine-made error",
    NativeFunctionText: "the text of a native function",
    ErrorStack: "an error's stack",
    InexactMath: "an inexact result of a Math function or of **",
    InexactRadix: "an inexact radix conversion",
    DateFormat: "a date in a format other than ISO",
    Locale: "a locale method",
    ComparatorCalls: "the order of comparator calls",
    ChangingForIn: "for-in over a changing object",
    ForInOverProxy: "for-in over a proxy",
    BuiltinKeyOrder: "the key order of a builtin or of the global object",
    FunctionArguments: "a function's arguments or caller property",
    CallAssignment: "an assignment to a call",
    LatePrivateElement: "a new private element of an object that is not extensible",
    LegacyRegExp: "a legacy static property of RegExp",
    Waiting: "whether and how long Atomics can wait",
    CyclicJoin: "a join of an array that holds itself",
    SizeLimit: "a size limit",
    StackOverflow: "a stack overflow",
    NanBits: "the bits of a NaN",
    WeakReference: "the moment at which a weakly held value goes",
    TierNative: "a native that reveals the tier",
    FunctionText: "the text of a function in an engine older than ES2019",
}

impl TouchKind {
    /// Whether this engine's own tiers may differ on it too.
    pub fn is_open_between_tiers(self) -> bool {
        matches!(
            self,
            TouchKind::StackOverflow
                | TouchKind::NanBits
                | TouchKind::WeakReference
                | TouchKind::TierNative
        )
    }
}

/// The first use of one kind of open behaviour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Touch {
    pub kind: TouchKind,
    /// The source line in the innermost function that is not running optimized, or 0 if none is.
    pub line: u32,
    /// How many times the program had called `print` by then.
    pub prints_before: u64,
}

impl Touch {
    #[doc(hidden)]
    pub fn new(kind: TouchKind, line: u32, prints_before: u64) -> Self {
        Touch { kind, line, prints_before }
    }
}
