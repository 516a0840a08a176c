//! The layout of heap cells, from which both the runtime and the compilers derive their accesses.

/// Every cell starts with one word of header.
pub mod header {
    /// `u32`: the shape of an object or string; the capacity of a storage cell.
    pub const SHAPE: u32 = 0;
    /// `u8`: the [`Class`](super::Class).
    pub const CLASS: u32 = 4;
    /// `u8`: the [`ElementKind`](super::ElementKind).
    pub const ELEMENT_KIND: u32 = 5;
    pub const FLAGS: u32 = 6;
    /// `u8`: the [`Age`](super::Age).
    pub const AGE: u32 = 7;
    pub const SIZE: u32 = 8;
}

/// What the write barrier knows of a cell or a shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Age {
    /// It was made since the last collection.
    Young,
    /// It is old, and the next collection is going to trace it again.
    Remembered,
    /// It has survived a collection, and a young one does not look at it.
    Old,
}

/// A storage cell is a header and then words. A context is one whose first word is its parent.
pub mod storage {
    pub const CAPACITY: u32 = super::header::SHAPE;
    pub const DATA: u32 = super::header::SIZE;

    #[inline]
    pub const fn word(index: u32) -> u32 {
        DATA + 8 * index
    }

    pub const CONTEXT_PARENT: u32 = 0;
    pub const CONTEXT_SLOTS: u32 = 1;
    pub const GETTER: u32 = 0;
    pub const SETTER: u32 = 1;
}

/// An object is these fields, then the internal ones of its class, then its inline slots.
pub mod object {
    /// The storage of the properties that do not fit inline.
    pub const OVERFLOW: u32 = 8;
    /// The storage of the elements; for a typed array, the address of the first.
    pub const ELEMENTS: u32 = 16;
    pub const INTERNAL: u32 = 24;
    /// `u32`, in arrays and typed arrays.
    pub const LENGTH: u32 = INTERNAL;
    /// `u32`, in arrays: the allocation site that learns of their element kind.
    pub const ARRAY_SITE: u32 = INTERNAL + 4;
    /// In functions: what all closures of one function share.
    pub const SHARED: u32 = INTERNAL;
    /// In functions: the captured context.
    pub const CONTEXT: u32 = INTERNAL + 8;
}

pub mod string {
    /// `u32`.
    pub const LENGTH: u32 = 8;
    /// `u32`, zero until computed.
    pub const HASH: u32 = 12;
    /// The address of the first code unit; in a rope, the left half.
    pub const DATA: u32 = 16;
    /// The code units themselves, the string that holds them, or a rope's right half.
    pub const TAIL: u32 = 24;

    pub const MAX_LENGTH: u32 = (1 << 29) - 24;
}

/// A BigInt. A *small* one is the 128 bits of its two words, in two's complement.
pub mod bigint {
    /// The value modulo 2^64, in a large one too.
    pub const LOW: u32 = 8;
    pub const HIGH: u32 = 16;
    /// In a large one: the cell with its digits.
    pub const DIGITS: u32 = 24;
    pub const SIZE: u32 = 32;

    /// The high word of a large one, and of no small one.
    pub const LARGE: u64 = 1 << 63;
}

/// An entry of the megamorphic cache's table for loads. Its position is the key's hash plus the
/// shape, modulo [`probe::ENTRIES`].
pub mod probe {
    pub const ENTRIES: u32 = 1024;
    pub const SIZE: u32 = 32;
    pub const KEY: u32 = 0;
    /// `u32`.
    pub const SHAPE: u32 = 8;
    /// `u32`: that of the receiver's slot, or zero if the result is the constant.
    pub const OFFSET: u32 = 12;
    /// Set in the offset of a slot in the overflow storage.
    pub const IN_OVERFLOW: u32 = 1;
    pub const CONSTANT: u32 = 16;
}

/// The bits of [`header::FLAGS`].
pub mod flags {
    /// The cell is too large for a block.
    pub const LARGE: u8 = 1;
    pub const STRING_WIDE: u8 = 2;
    pub const STRING_ROPE: u8 = 4;
    pub const STRING_INLINE: u8 = 8;
    pub const STRING_INTERNED: u8 = 16;
    /// An inline string that no program sees, whose hash field says how long it may become.
    pub const STRING_GROWS: u8 = 32;
    /// An interned string that is known to spell no array index.
    pub const STRING_IS_KEY: u8 = 64;
    pub const OBJECT_IS_PROTOTYPE: u8 = 2;
    pub const ARRAY_LENGTH_READ_ONLY: u8 = 4;
    pub const BUFFER_IS_ALIASED: u8 = 16;
    pub const BUFFER_HOLDS_NAN: u8 = 32;
    pub const OBJECT_IS_GLOBAL: u8 = 64;
    pub const BUFFER_IS_SHARED: u8 = 128;
    /// The engine made this object, so the order of its keys is not specified.
    pub const OBJECT_IS_BUILTIN: u8 = 8;
}

/// Where the Rust value starts in a cell that holds one. A function's entry pointer and a global's
/// value are the first fields of theirs.
pub const MANAGED_VALUE: u32 = 16;

/// What a cell is. Objects come last, and functions last among them, so one comparison tests each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
pub enum Class {
    Free,
    /// Storage that holds values.
    Values,
    /// Storage that holds doubles or bytes.
    Bytes,
    /// A Rust value.
    Managed,
    String,
    BigInt,
    /// From here on, every cell is truthy.
    Symbol,
    Object,
    Array,
    Arguments,
    Error,
    BooleanWrapper,
    NumberWrapper,
    StringWrapper,
    SymbolWrapper,
    BigIntWrapper,
    Date,
    /// An ordinary object whose internal slots are a Rust value.
    Slotted,
    ArrayBuffer,
    DataView,
    TypedArray,
    Proxy,
    Closure,
    NativeFunction,
    /// Laid out as a native function.
    CallableProxy,
}

impl Class {
    pub const FIRST_OBJECT: Class = Class::Object;
    pub const FIRST_FUNCTION: Class = Class::Closure;

    /// How many words of internal fields an object of this class has.
    #[inline]
    pub const fn internal_words(self) -> u32 {
        use Class::*;
        match self {
            Array | Arguments | BooleanWrapper | NumberWrapper | StringWrapper | Date => 1,
            SymbolWrapper | BigIntWrapper | Slotted => 1,
            Closure | Proxy => 2,
            NativeFunction | CallableProxy => 3,
            DataView | TypedArray => 4,
            ArrayBuffer => 5,
            Free | Values | Bytes | Managed | String | BigInt | Symbol | Object | Error => 0,
        }
    }

    /// The offset of inline slot `index`, and so also the size of an object with that many.
    #[inline]
    pub const fn inline_slot(self, index: u32) -> u32 {
        object::INTERNAL + 8 * (self.internal_words() + index)
    }
}

/// How a cell holds its indexed properties.
///
/// An array's kind only widens: from int32 through double to any, and from packed to holey. Its
/// storage holds at least `length` elements, and holes after them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
pub enum ElementKind {
    /// Not an array: values and holes, as many as the storage has room for.
    Plain,
    /// Boxed like any value, so that widening to `PackedAny` is free.
    PackedInt32,
    HoleyInt32,
    PackedAny,
    HoleyAny,
    /// Unboxed.
    PackedDouble,
    HoleyDouble,
    /// A sorted map, for gaps, attributes, prototypes and objects that are not extensible.
    Sparse,
    /// Like `PackedAny`, in an array that is frozen.
    Frozen,
    /// A primitive string.
    String,
    Int8,
    Uint8,
    Uint8Clamped,
    Int16,
    Uint16,
    Int32,
    Uint32,
    Float32,
    Float64,
    /// Compiled code leaves the kinds from here on to the runtime.
    Float16,
    BigInt64,
    BigUint64,
}

impl ElementKind {
    pub const ALL: [ElementKind; 22] = {
        use ElementKind::*;
        [
            Plain,
            PackedInt32,
            HoleyInt32,
            PackedAny,
            HoleyAny,
            PackedDouble,
            HoleyDouble,
            Sparse,
            Frozen,
            String,
            Int8,
            Uint8,
            Uint8Clamped,
            Int16,
            Uint16,
            Int32,
            Uint32,
            Float32,
            Float64,
            Float16,
            BigInt64,
            BigUint64,
        ]
    };

    #[inline]
    pub fn is_dense_array(self) -> bool {
        (Self::PackedInt32..=Self::HoleyDouble).contains(&self)
    }

    #[inline]
    pub fn is_int32_array(self) -> bool {
        matches!(self, Self::PackedInt32 | Self::HoleyInt32)
    }

    #[inline]
    pub fn is_double_array(self) -> bool {
        matches!(self, Self::PackedDouble | Self::HoleyDouble)
    }

    #[inline]
    pub fn is_typed(self) -> bool {
        self >= Self::Int8
    }

    #[inline]
    pub fn is_float(self) -> bool {
        (Self::Float32..=Self::Float16).contains(&self)
    }

    #[inline]
    pub fn is_bigint(self) -> bool {
        self >= Self::BigInt64
    }

    #[inline]
    pub fn is_holey(self) -> bool {
        matches!(self, Self::Plain | Self::HoleyInt32 | Self::HoleyAny | Self::HoleyDouble)
    }

    #[inline]
    pub fn to_holey(self) -> Self {
        match self {
            Self::PackedInt32 => Self::HoleyInt32,
            Self::PackedDouble => Self::HoleyDouble,
            Self::PackedAny => Self::HoleyAny,
            other => other,
        }
    }

    #[inline]
    pub fn to_packed(self) -> Self {
        match self {
            Self::HoleyInt32 => Self::PackedInt32,
            Self::HoleyDouble => Self::PackedDouble,
            Self::HoleyAny => Self::PackedAny,
            other => other,
        }
    }

    /// The narrowest kind of dense array that holds whatever two such kinds hold.
    #[inline]
    pub fn join(self, other: Self) -> Self {
        let packed = if self.is_int32_array() && other.is_int32_array() {
            Self::PackedInt32
        } else if [self, other].iter().all(|kind| kind.is_int32_array() || kind.is_double_array()) {
            Self::PackedDouble
        } else {
            Self::PackedAny
        };
        if self.is_holey() || other.is_holey() { packed.to_holey() } else { packed }
    }

    /// The bytes that one element takes.
    #[inline]
    pub fn element_size(self) -> u32 {
        match self {
            Self::Int8 | Self::Uint8 | Self::Uint8Clamped => 1,
            Self::Int16 | Self::Uint16 | Self::Float16 => 2,
            Self::Int32 | Self::Uint32 | Self::Float32 => 4,
            _ => 8,
        }
    }
}

/// Names a shape: a prototype, a class, and the places of named properties.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct ShapeId(pub u32);

impl ShapeId {
    /// No value has this shape, so an empty cache never hits.
    pub const NONE: ShapeId = ShapeId(0);
    pub const STRING: ShapeId = ShapeId(1);
    /// Numbers and booleans have no header, but caches treat them as having these shapes.
    pub const NUMBER: ShapeId = ShapeId(2);
    pub const BOOLEAN: ShapeId = ShapeId(3);
    pub const SYMBOL: ShapeId = ShapeId(4);
    pub const BIGINT: ShapeId = ShapeId(5);
    pub const FIRST_OBJECT: ShapeId = ShapeId(6);
}

/// The header of a new cell.
#[inline]
pub const fn header_word(shape_or_capacity: u32, class: Class, kind: ElementKind) -> u64 {
    shape_or_capacity as u64
        | (class as u64) << (8 * header::CLASS)
        | (kind as u64) << (8 * header::ELEMENT_KIND)
}

/// Where a named property's value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    /// At this offset in the object.
    Inline(u16),
    /// At this index in the overflow storage.
    Overflow(u32),
}

/// The capacity of an overflow storage that holds `count` properties. That it follows from the
/// count lets a cached transition know whether it has to grow the storage.
#[inline]
pub const fn overflow_capacity(count: u32) -> u32 {
    match count {
        0 => 0,
        1..=3 => 3,
        _ => (count + 1).next_power_of_two() - 1,
    }
}

/// Cells are multiples of this size, and aligned to it.
pub const GRANULE: u32 = 16;
/// Up to this size every multiple of [`GRANULE`] is a size class, and compiled code allocates inline.
pub const MAX_INLINE_ALLOCATION: u32 = 256;

/// The size class of a cell of at most [`MAX_INLINE_ALLOCATION`] bytes.
#[inline]
pub const fn small_size_class(size: u32) -> u32 {
    size.div_ceil(GRANULE) - 1
}
