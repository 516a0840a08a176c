//! The values and the types on which the typer is tried.

use birdstrike_base::layout::Class;
use birdstrike_base::{number, tags};

use crate::evaluation::{Cells, Datum};
use crate::ir::{Rep, Type};

/// The bounds of the ranges. Each is tried with both signs.
const BOUNDS: [f64; 9] =
    [0.0, 0.5, 1.0, 4.0, 31.0, 2_147_483_647.0, 2_147_483_648.0, 4_294_967_295.0, f64::INFINITY];
const QUICK_BOUNDS: [f64; 4] = [0.0, 1.0, 2_147_483_648.0, f64::INFINITY];
/// Further values, which lie within those ranges, and are also types of their own.
const INSIDE: [f64; 13] = [
    5e-324,
    0.499_999_999_999_999_94,
    1.5,
    2.0,
    3.0,
    16.0,
    30.5,
    32.0,
    65_535.0,
    2_147_483_647.5,
    4_294_967_296.0,
    9_007_199_254_740_992.0,
    f64::MAX,
];

/// The cells of a heap that has only as much as the meanings ask about. One is named by its index.
const CELLS: [(Class, &str); 10] = [
    (Class::String, "\"\""),
    (Class::BigInt, "0n"),
    (Class::String, "\"a\""),
    (Class::BigInt, "1n"),
    (Class::Symbol, "Symbol.iterator"),
    (Class::Object, "Math"),
    (Class::Object, "JSON"),
    (Class::Array, "Array.prototype"),
    (Class::NativeFunction, "Object"),
    (Class::Values, "<internal>"),
];
const CELLS_WITHOUT_CONTENT: u64 = 2;
const CELL_SIZE: u64 = 64;

pub(super) struct ToyHeap;

impl Cells for ToyHeap {
    fn class(&self, word: u64) -> Option<Class> {
        Some(CELLS.get((word / CELL_SIZE).checked_sub(1)? as usize)?.0)
    }

    fn has_content(&self, cell: u64) -> bool {
        cell / CELL_SIZE > CELLS_WITHOUT_CONTENT
    }
}

pub(super) struct Sample {
    pub datum: Datum,
    pub own_type: Type,
    /// As JavaScript, or in angle brackets if a program cannot hold it.
    pub text: String,
}

/// What one input of an operator may be.
pub(super) struct Axis {
    pub values: Vec<Sample>,
    pub points: Vec<Point>,
}

pub(super) struct Point {
    pub own_type: Type,
    /// The values of this type.
    pub members: Vec<usize>,
    /// The points whose types are the next wider ones.
    pub wider: Vec<usize>,
}

impl Axis {
    /// For an input that the operator lacks, `Rep::None` gives one point with one value.
    pub fn new(rep: Rep, is_quick: bool) -> Axis {
        let (values, mut types) = match rep {
            Rep::None => (Vec::from_iter(values().into_iter().take(1)), Vec::new()),
            _ => (values(), types(is_quick)),
        };
        let domain = match rep {
            Rep::Bit => Type::BOOLEAN,
            Rep::Word32 => Type::INT32,
            Rep::Float64 => Type::NUMBER,
            Rep::None | Rep::Word64 | Rep::Tagged => Type::ANY,
        };
        let values = Vec::from_iter(values.into_iter().filter(|it| it.own_type.is(domain)));
        types.splice(0..0, values.iter().map(|it| it.own_type));
        let mut distinct: Vec<Type> = Vec::new();
        for candidate in types.into_iter().filter(|it| it.is(domain) && !it.is_none()) {
            if !distinct.iter().any(|it| it.is(candidate) && candidate.is(*it)) {
                distinct.push(candidate);
            }
        }
        let point = |(index, &own_type): (usize, &Type)| {
            let mut wider: Vec<usize> = Vec::new();
            for other in (0..distinct.len()).filter(|&it| it != index && own_type.is(distinct[it]))
            {
                if !wider.iter().any(|&it| distinct[it].is(distinct[other])) {
                    wider.retain(|&it| !distinct[other].is(distinct[it]));
                    wider.push(other);
                }
            }
            let members = (0..values.len()).filter(|&it| values[it].own_type.is(own_type));
            Point { own_type, members: members.collect(), wider }
        };
        let points = distinct.iter().enumerate().map(point).collect();
        Axis { values, points }
    }
}

fn values() -> Vec<Sample> {
    let numbers = BOUNDS.iter().chain(&INSIDE).flat_map(|&it| [it, -it]).chain([f64::NAN]);
    let numbers = numbers.map(|number| {
        let sign = if number == 0.0 && number.is_sign_negative() { "-" } else { "" };
        (Datum::boxed(number), format!("{sign}{}", number::to_string(number)))
    });
    let oddballs = [
        (tags::UNDEFINED, "undefined"),
        (tags::NULL, "null"),
        (tags::FALSE, "false"),
        (tags::TRUE, "true"),
        (tags::HOLE, "<hole>"),
    ];
    let cells = (1..).zip(CELLS).map(|(index, (_, text))| (index * CELL_SIZE, text));
    let others = oddballs.into_iter().chain(cells);
    let all = numbers.chain(others.map(|(word, text)| (Datum::tagged(word), text.to_owned())));
    let sample = |(datum, text): (Datum, String)| Sample {
        datum,
        own_type: datum.own_type(&ToyHeap).expect("each is a value"),
        text,
    };
    all.map(sample).collect()
}

/// Every range between two bounds, with and without fractions, -0 and NaN. Then other kinds of value,
/// alone, in pairs and with numbers.
fn types(is_quick: bool) -> Vec<Type> {
    let bounds = if is_quick { &QUICK_BOUNDS[..] } else { &BOUNDS };
    let bounds = Vec::from_iter(bounds.iter().flat_map(|&it| [it, -it]));
    let specials = [Type::NONE, Type::MINUS_ZERO, Type::NAN, Type::MINUS_ZERO.union(Type::NAN)];
    let mut types = specials.to_vec();
    for (&min, &max) in bounds.iter().flat_map(|min| bounds.iter().map(move |max| (min, max))) {
        for range in [false, true].map(|has_fractions| Type::range(min, max, has_fractions)) {
            types.extend(specials.map(|special| range.union(special)));
        }
    }
    let others = values().into_iter().map(|it| it.own_type).filter(|it| !it.is(Type::NUMBER));
    let others = Vec::from_iter(others.chain([Type::ZERO, Type::NAN, Type::INT32, Type::NUMBER]));
    types.extend(others.iter().flat_map(|first| others.iter().map(|second| first.union(*second))));
    types.extend([Type::ODDBALL, Type::NUMBER_OR_ODDBALL, Type::OBJECT, Type::VALUE, Type::ANY]);
    types
}
