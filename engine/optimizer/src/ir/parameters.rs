//! What operators are parameterized by.

use birdstrike_base::feedback::MAX_POLYMORPHISM;
use birdstrike_base::layout::{
    self, Class, ElementKind, ShapeId, Slot, header, object, storage, string,
};
use birdstrike_bytecode::{Offset, Predicate};

use super::Type;
use super::{Memory, Regions};

/// A heap cell that the broker keeps alive. Equal references are the same cell, and others are not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct HeapRef {
    pub index: u32,
    pub class: Class,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    /// The bits of a double.
    Number(u64),
    Undefined,
    Null,
    Boolean(bool),
    Hole,
    Cell(HeapRef),
}

impl Constant {
    pub fn number(value: f64) -> Constant {
        Constant::Number(if value.is_nan() { f64::NAN } else { value }.to_bits())
    }
}

/// The instruction that a node came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    pub function: HeapRef,
    pub offset: Offset,
    /// A digest of the feedback that the instruction was specialized for. With the place, it
    /// names a guess.
    pub basis: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Parameter {
    Callee,
    This,
    NewTarget,
    ArgumentCount,
    ArgumentAddress,
    /// `undefined` if the caller passed too few.
    Argument(u16),
    /// At an entry into a loop: a register of the frame that was running.
    Register(u16),
}

macro_rules! reasons {
    ($($variant:ident $text:literal,)*) => {
        /// Why optimized code hands over to the interpreter.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Reason {
            $($variant,)*
        }

        impl Reason {
            pub const ALL: &[Reason] = &[$(Reason::$variant,)*];

            pub fn text(self) -> &'static str {
                match self {
                    $(Reason::$variant => $text,)*
                }
            }
        }
    };
}

reasons! {
    Unreached "insufficient feedback",
    NotInt32 "not an int32",
    NotNumber "not a number",
    NotString "not a string",
    NotBigInt "not a BigInt",
    BigIntTooLarge "BigInt too large",
    NotObject "not an object",
    Hole "hole",
    Overflow "overflow",
    MinusZero "minus zero",
    LostPrecision "lost precision",
    DivisionByZero "division by zero",
    OutOfBounds "out of bounds",
    WrongShape "wrong shape",
    WrongElementKind "wrong element kind",
    WrongCallTarget "wrong call target",
    WrongKey "wrong key",
    WrongClass "wrong class",
    StringTooLong "string too long",
    Requested "requested by a native",
    HotLoop "hot loop",
    Forced "forced",
    ForcedAfterCall "forced",
    AfterCall "after a call",
}

impl Reason {
    pub fn is_forced(self) -> bool {
        matches!(self, Reason::Forced | Reason::ForcedAfterCall)
    }

    /// Whether the exit completes an instruction with the outcome of its call.
    pub fn follows_call(self) -> bool {
        matches!(self, Reason::AfterCall | Reason::ForcedAfterCall)
    }

    /// The text for an eager deopt. Only an exception causes one after a call.
    pub fn counted_as(self) -> &'static str {
        if self == Reason::AfterCall { "first exception" } else { self.text() }
    }
}

macro_rules! type_tests {
    ($($(#[$doc:meta])* $variant:ident,)*) => {
        /// A set of values that a tagged word can be tested for.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum TypeTest {
            $($(#[$doc])* $variant,)*
        }

        impl TypeTest {
            pub const ALL: &[TypeTest] = &[$(TypeTest::$variant,)*];
        }
    };
}

type_tests! {
    Int32,
    Number,
    NumberOrBoolean,
    NumberOrOddball,
    Undefined,
    Null,
    Nullish,
    Boolean,
    Hole,
    NotHole,
    /// A string, a symbol, a BigInt, an object, or one of the engine's cells.
    Cell,
    String,
    BigInt,
    Object,
    Function,
    Array,
    TypeofObject,
    ObjectOrNullish,
    ObjectOrOddball,
}

impl TypeTest {
    /// `None` for truthiness, which depends on more than a value's type.
    pub fn of_predicate(predicate: Predicate) -> Option<TypeTest> {
        Some(match predicate {
            Predicate::Truthy => return None,
            Predicate::Undefined => TypeTest::Undefined,
            Predicate::Null => TypeTest::Null,
            Predicate::Nullish => TypeTest::Nullish,
            Predicate::Boolean => TypeTest::Boolean,
            Predicate::Number => TypeTest::Number,
            Predicate::String => TypeTest::String,
            Predicate::Function => TypeTest::Function,
            Predicate::Object => TypeTest::Object,
            Predicate::TypeofObject => TypeTest::TypeofObject,
        })
    }

    pub fn accepted(self) -> Type {
        match self {
            TypeTest::Int32 => Type::INT32,
            TypeTest::Number => Type::NUMBER,
            TypeTest::NumberOrBoolean => Type::NUMBER.union(Type::BOOLEAN),
            TypeTest::NumberOrOddball => Type::NUMBER_OR_ODDBALL,
            TypeTest::Undefined => Type::UNDEFINED,
            TypeTest::Null => Type::NULL,
            TypeTest::Nullish => Type::NULLISH,
            TypeTest::Boolean => Type::BOOLEAN,
            TypeTest::Hole => Type::HOLE,
            TypeTest::NotHole => Type::ANY.without(Type::HOLE),
            TypeTest::Cell => Type::OBJECT.union(Type::HEAP_PRIMITIVE).union(Type::INTERNAL),
            TypeTest::String => Type::STRING,
            TypeTest::BigInt => Type::BIGINT,
            TypeTest::Object => Type::OBJECT,
            TypeTest::Function => Type::FUNCTION,
            TypeTest::Array => Type::ARRAY,
            TypeTest::TypeofObject => Type::OBJECT.without(Type::FUNCTION).union(Type::NULL),
            TypeTest::ObjectOrNullish => Type::OBJECT.union(Type::NULLISH),
            TypeTest::ObjectOrOddball => Type::OBJECT.union(Type::ODDBALL),
        }
    }

    pub fn failure(self) -> Reason {
        match self {
            TypeTest::Int32 => Reason::NotInt32,
            TypeTest::Number | TypeTest::NumberOrBoolean | TypeTest::NumberOrOddball => {
                Reason::NotNumber
            }
            TypeTest::String => Reason::NotString,
            TypeTest::BigInt => Reason::NotBigInt,
            TypeTest::NotHole => Reason::Hole,
            TypeTest::Function => Reason::WrongCallTarget,
            _ => Reason::NotObject,
        }
    }
}

/// How the 64 bits of a word are read as an integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sign {
    Signed,
    Unsigned,
}

impl Sign {
    pub fn read(self, word: u64) -> i128 {
        if self == Sign::Signed { (word as i64).into() } else { word.into() }
    }

    /// Whether some word is read as this integer.
    pub fn holds(self, integer: i128) -> bool {
        self.read(integer as u64) == integer
    }
}

/// How one int32 is known to stand to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    Below,
    AtMost,
    Above,
    AtLeast,
}

/// A few shapes, in the order in which they are tested.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ShapeSet([ShapeId; MAX_POLYMORPHISM]);

impl ShapeSet {
    pub fn new(shapes: &[ShapeId]) -> ShapeSet {
        let mut set = [ShapeId::NONE; MAX_POLYMORPHISM];
        set[..shapes.len()].copy_from_slice(shapes);
        ShapeSet(set)
    }

    pub fn iter(self) -> impl Iterator<Item = ShapeId> {
        self.0.into_iter().filter(|&shape| shape != ShapeId::NONE)
    }

    pub fn contains(self, shape: ShapeId) -> bool {
        self.iter().any(|member| member == shape)
    }
}

/// A new cell, whose header the allocation writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Allocation {
    pub class: Class,
    pub kind: ElementKind,
    /// A storage has its capacity here.
    pub shape_or_capacity: u32,
    pub size: u32,
}

impl Allocation {
    pub fn header(self) -> u64 {
        layout::header_word(self.shape_or_capacity, self.class, self.kind)
    }

    pub fn size_class(self) -> u32 {
        layout::small_size_class(self.size)
    }
}

/// What a field is for. Fields of different kinds never overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FieldKind {
    Shape,
    ElementKind,
    Overflow,
    Elements,
    Length,
    InlineSlot,
    OverflowSlot,
    ContextSlot,
    /// A context's slot that may hold one of the engine's own cells.
    InternalSlot,
    GlobalValue,
    /// These two change when a buffer is resized or detached.
    TypedData,
    TypedLength,
    // The rest never change once their cell is initialized.
    ArraySite,
    Internal,
    Capacity,
    /// A typed array's fields, in code that assumes that no buffer changes.
    FixedData,
    FixedLength,
    StringLength,
    Shared,
    Context,
    ContextParent,
    Accessor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub kind: FieldKind,
    pub offset: u32,
    /// The property that a slot holds, if known. Slots of different names never overlap.
    pub name: Option<HeapRef>,
}

impl Field {
    pub const SHAPE: Field = Field::new(FieldKind::Shape, header::SHAPE);
    pub const ELEMENT_KIND: Field = Field::new(FieldKind::ElementKind, header::ELEMENT_KIND);
    pub const OVERFLOW: Field = Field::new(FieldKind::Overflow, object::OVERFLOW);
    pub const ELEMENTS: Field = Field::new(FieldKind::Elements, object::ELEMENTS);
    pub const LENGTH: Field = Field::new(FieldKind::Length, object::LENGTH);
    pub const GLOBAL_VALUE: Field = Field::new(FieldKind::GlobalValue, layout::MANAGED_VALUE);
    pub const ARRAY_SITE: Field = Field::new(FieldKind::ArraySite, object::ARRAY_SITE);
    pub const INTERNAL: Field = Field::new(FieldKind::Internal, object::INTERNAL);
    pub const CAPACITY: Field = Field::new(FieldKind::Capacity, storage::CAPACITY);
    pub const TYPED_DATA: Field = Field::new(FieldKind::TypedData, object::ELEMENTS);
    pub const TYPED_LENGTH: Field = Field::new(FieldKind::TypedLength, object::LENGTH);
    pub const STRING_LENGTH: Field = Field::new(FieldKind::StringLength, string::LENGTH);
    pub const SHARED: Field = Field::new(FieldKind::Shared, object::SHARED);
    pub const CONTEXT: Field = Field::new(FieldKind::Context, object::CONTEXT);
    pub const CONTEXT_PARENT: Field =
        Field::new(FieldKind::ContextParent, storage::word(storage::CONTEXT_PARENT));
    pub const GETTER: Field = Field::new(FieldKind::Accessor, storage::word(storage::GETTER));
    pub const SETTER: Field = Field::new(FieldKind::Accessor, storage::word(storage::SETTER));

    const fn new(kind: FieldKind, offset: u32) -> Field {
        Field { kind, offset, name: None }
    }

    pub fn context_slot(index: u32) -> Field {
        Field::new(FieldKind::ContextSlot, storage::word(storage::CONTEXT_SLOTS + index))
    }

    pub fn internal_slot(index: u32) -> Field {
        Field { kind: FieldKind::InternalSlot, ..Field::context_slot(index) }
    }

    /// The field of a property, in its object or in that object's overflow storage.
    pub fn property(slot: Slot, name: Option<HeapRef>) -> Field {
        match slot {
            Slot::Inline(offset) => {
                Field { kind: FieldKind::InlineSlot, offset: offset.into(), name }
            }
            Slot::Overflow(index) => {
                Field { kind: FieldKind::OverflowSlot, offset: storage::word(index), name }
            }
        }
    }

    pub fn memory(self) -> Memory {
        use FieldKind::*;
        match self.kind {
            Shape | Length | ArraySite | Capacity | TypedLength | FixedLength | StringLength => {
                Memory::Word32
            }
            ElementKind => Memory::Uint8,
            TypedData | FixedData => Memory::Word64,
            _ => Memory::Tagged,
        }
    }

    pub fn region(self) -> Regions {
        if self.kind as u8 <= FieldKind::GlobalValue as u8 {
            Regions::of_field(self.kind)
        } else if matches!(self.kind, FieldKind::TypedData | FieldKind::TypedLength) {
            Regions::BUFFER_BOUNDS
        } else {
            Regions::NONE
        }
    }

    pub fn content(self) -> Type {
        use FieldKind::*;
        match self.kind {
            Shape | ArraySite | Capacity | TypedLength | FixedLength => {
                Type::integers(0.0, i32::MAX as f64)
            }
            ElementKind => Type::integers(0.0, u8::MAX as f64),
            Length => Type::UINT32,
            StringLength => Type::integers(0.0, string::MAX_LENGTH as f64),
            Overflow | Elements | TypedData | FixedData | Shared => Type::INTERNAL,
            Context | ContextParent | Internal => Type::INTERNAL.union(Type::UNDEFINED),
            // A slot may hold a pair of accessors.
            InlineSlot | OverflowSlot => Type::VALUE.union(Type::INTERNAL),
            GlobalValue => Type::VALUE,
            ContextSlot => Type::VALUE.union(Type::HOLE),
            InternalSlot => Type::ANY,
            Accessor => Type::FUNCTION.union(Type::UNDEFINED),
        }
    }
}

/// The elements of a storage or of a typed array's data, by the widest kind that they may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Elements(pub ElementKind);

impl Elements {
    pub fn memory(self) -> Memory {
        match self.0 {
            ElementKind::Int8 => Memory::Int8,
            ElementKind::Uint8 | ElementKind::Uint8Clamped => Memory::Uint8,
            ElementKind::Int16 => Memory::Int16,
            ElementKind::Uint16 => Memory::Uint16,
            ElementKind::Int32 | ElementKind::Uint32 => Memory::Word32,
            ElementKind::Float32 => Memory::Float32,
            ElementKind::Float64 | ElementKind::PackedDouble | ElementKind::HoleyDouble => {
                Memory::Float64
            }
            _ => Memory::Tagged,
        }
    }

    /// The offset of element 0.
    pub fn start(self) -> u32 {
        if self.0.is_typed() { 0 } else { storage::DATA }
    }

    pub fn region(self) -> Regions {
        match self.0 {
            kind if kind.is_typed() => Regions::TYPED_ELEMENTS,
            kind if kind.is_double_array() => Regions::DOUBLE_ELEMENTS,
            _ => Regions::TAGGED_ELEMENTS,
        }
    }

    /// A hole among doubles passes as a number until it is tested for.
    pub fn content(self) -> Type {
        match self.memory() {
            Memory::Int8 => Type::integers(-128.0, 127.0),
            Memory::Uint8 => Type::integers(0.0, 255.0),
            Memory::Int16 => Type::integers(-32768.0, 32767.0),
            Memory::Uint16 => Type::integers(0.0, 65535.0),
            Memory::Word32 if self.0 == ElementKind::Uint32 => Type::UINT32,
            Memory::Word32 => Type::INT32,
            Memory::Float32 | Memory::Float64 => Type::NUMBER,
            Memory::Tagged | Memory::Word64 => {
                if self.0.is_int32_array() { Type::INT32 } else { Type::VALUE }
                    .union_if(Type::HOLE, self.0.is_holey())
            }
        }
    }
}
