//! Primitive constants, from the tame ones that warm a function up to those at the edges.

use birdstrike_syntax::ast::{Expr, name, number, prefix, string};

use crate::generator::Generator;
use crate::swarm::Topic;
use crate::types::Ty;

/// How likely a value is to fail an optimizer's guess.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edge {
    /// Small and positive.
    Tame,
    /// Small, of either sign.
    Mild,
    /// One of the few at which most operations have a special case.
    Extreme,
    /// Next to a power of two, or to some other limit.
    Boundary,
}

const MIN: f64 = i32::MIN as f64;
const MAX: f64 = i32::MAX as f64;
const EXTREME_INTS: &[f64] = &[0.0, -1.0, MIN, MAX];
const EXTREME_DOUBLES: &[f64] = &[
    -0.0,
    f64::NAN,
    f64::INFINITY,
    f64::NEG_INFINITY,
    f64::INFINITY,
    f64::NEG_INFINITY,
    -0.0,
    -0.5,
    0.0,
];
const BOUNDARY_DOUBLES: &[f64] = &[
    0.5,
    -0.25,
    0.49999999999999994,
    -0.5000000000000001,
    -1.5,
    2.5,
    0.1,
    254.5,
    255.5,
    MAX + 1.0,
    MAX + 0.5,
    MIN - 1.0,
    MIN - 0.5,
    4294967295.0,
    4294967296.0,
    4294967297.0,
    16777217.0,
    4503599627370495.5,
    4503599627370497.0,
    9007199254740991.0,
    9007199254740992.0,
    -9007199254740991.0,
    9223372036854775808.0,
    -9223372036854775808.0,
    1e21,
    1e-7,
    65520.0,
    5e-324,
    -5e-324,
    f64::MAX,
    f64::MIN,
];

const TAME_TEXTS: &[&str] = &["a", "ab", "abc", "abcab", "b a", "cba", "Hello, b"];
const ODD_TEXTS: &[&str] = &[
    "",
    "",
    "0",
    "-0",
    "1",
    "12",
    "1.5",
    " 7 ",
    "0x1f",
    "1e3",
    "NaN",
    "a",
    "b",
    "A",
    "length",
    "aaa",
    "a,b,,c",
    "\u{e9}",
    "\u{ff}\u{100}",
    "\u{20ac}x",
    "a\u{1f426}b",
    "\u{df}\u{130}",
    "A\u{3a3}",
    "e\u{301}",
    "\t\n a\u{feff}",
    "\0",
    "\"\\",
    "%/?",
    "undefined",
    "4294967295",
];

impl Generator {
    /// A constant for a function's text.
    pub fn literal(&mut self, ty: Ty) -> Expr {
        let edge = self.edge();
        self.constant(ty, edge)
    }

    pub fn edge(&mut self) -> Edge {
        match self.percent(self.swarm.edge_rate) {
            true if !self.frame.is_constant || self.percent(30) => {
                self.pick(&[Edge::Extreme, Edge::Boundary])
            }
            _ => self.pick(&[Edge::Tame, Edge::Mild]),
        }
    }

    /// `ty` is a primitive type, or `Any`.
    pub fn constant(&mut self, ty: Ty, edge: Edge) -> Expr {
        match ty {
            Ty::Int => number(self.integer(edge)),
            Ty::Num => number(self.double(edge)),
            Ty::Bool => name(self.pick(&["true", "false"])),
            Ty::Str => self.text(edge),
            Ty::Big => self.big_integer(edge),
            _ if edge != Edge::Tame && self.percent(30) => name(self.pick(&["undefined", "null"])),
            _ => {
                let ty =
                    self.pick(&[Ty::Int, Ty::Int, Ty::Num, Ty::Num, Ty::Str, Ty::Str, Ty::Bool]);
                self.constant(ty, edge)
            }
        }
    }

    pub fn integer(&mut self, edge: Edge) -> f64 {
        match edge {
            Edge::Tame => self.choose.between(1, 9).into(),
            Edge::Mild => {
                self.pick(&[0, 0, 1, 1, -1, -1, 2, -2, 3, -3, 4, -4, -5, -7, 8, -8]).into()
            }
            Edge::Extreme => self.pick(EXTREME_INTS),
            Edge::Boundary => {
                let power =
                    self.pick(&[3, 4, 5, 5, 5, 6, 7, 8, 8, 15, 16, 16, 24, 29, 30, 30, 31, 31]);
                let near = 2f64.powi(power) + self.pick(&[-1.0, -1.0, 0.0, 0.0, 1.0, -2.0]);
                (if self.percent(30) { -near } else { near }).clamp(MIN, MAX)
            }
        }
    }

    fn double(&mut self, edge: Edge) -> f64 {
        match edge {
            Edge::Tame => self.pick(&[0.5, 1.5, 2.25, 3.5, 7.75]),
            Edge::Mild => self.pick(&[-0.5, -0.25, -1.5, -2.5, 0.75, 0.5, 2.5, 1.0, -0.0, -3.0]),
            Edge::Extreme => self.pick(EXTREME_DOUBLES),
            Edge::Boundary => self.pick(BOUNDARY_DOUBLES),
        }
    }

    /// `count` different values for a parameter, with most of the extremes among them.
    pub fn edge_values(&mut self, ty: Ty, count: usize) -> Vec<Expr> {
        let mut values: Vec<Expr> = Vec::new();
        let edges = [Edge::Mild, Edge::Extreme, Edge::Extreme, Edge::Boundary, Edge::Extreme];
        for position in 0..count {
            for _ in 0..4 {
                let value = self.constant(ty, edges[position % edges.len()]);
                if values.iter().all(|it| it.to_string() != value.to_string()) {
                    values.push(value);
                    break;
                }
            }
        }
        values
    }

    fn text(&mut self, edge: Edge) -> Expr {
        let reuse_rate = if self.is_on(Topic::RegExps) { 85 } else { 25 };
        if self.percent(reuse_rate)
            && let Some(known) = self.choose.pick_if_any(&self.section.texts)
        {
            // A part of a string is what a search in it finds.
            let start = if self.percent(25) { self.below(known.len() + 1) } else { 0 };
            return Expr::String(known[start..].to_vec());
        }
        let table = if edge == Edge::Tame { TAME_TEXTS } else { ODD_TEXTS };
        let mut units = Vec::from_iter(self.pick(table).encode_utf16());
        if edge == Edge::Boundary {
            match self.below(4) {
                0 => units.insert(self.below(units.len() + 1), self.pick(&[0xd83d, 0xdc26])),
                1 => units = units.into_iter().chain([0x62]).cycle().take(self.size(33)).collect(),
                _ => {}
            }
        }
        self.section.texts.push(units.clone());
        Expr::String(units)
    }

    fn big_integer(&mut self, edge: Edge) -> Expr {
        let value = match edge {
            Edge::Tame | Edge::Mild => self.integer(edge) as i128,
            _ => {
                let near = (1i128 << self.pick(&[0, 31, 32, 53, 63, 63, 64, 64, 65, 126]))
                    + self.pick(&[-1, 0, 1]);
                if self.percent(40) { -near } else { near }
            }
        };
        let magnitude = Expr::Numeral(format!("{}n", value.abs()));
        if value < 0 { prefix("-", magnitude) } else { magnitude }
    }

    /// An integer in another notation, with enough digits at times that it has to be rounded.
    pub fn numeral(&mut self) -> Expr {
        let (start, digits) = match self.below(6) {
            0 if self.has_edition(2015) => ("0b", "01"),
            1 if self.has_edition(2015) => ("0o", "0147"),
            2 if self.has_edition(2021) => ("1_", "059"),
            3 => ("9", "0123456789"),
            _ => ("0x", "0000018f"),
        };
        let digits = Vec::from_iter(digits.chars());
        let digits = self.several(&[1, 2, 8, 9, 16, 18, 24], |g| g.pick(&digits));
        Expr::Numeral(format!("{start}{}", String::from_iter(digits)))
    }

    /// A count next to a power of two, since engines change their methods there.
    pub fn size(&mut self, most: usize) -> usize {
        let power = 2 + self.below(most.ilog2() as usize - 1);
        ((1 << power) + self.below(4) - 1).min(most)
    }

    /// A value that code which has seen only `ty` does not expect.
    pub fn wider(&mut self, ty: Ty) -> Expr {
        match (ty, self.below(10)) {
            (_, 0) => name(self.pick(&["undefined", "undefined", "null", "true", "false"])),
            (Ty::Int, 1..=4) => {
                let edge = self.pick(&[Edge::Mild, Edge::Extreme, Edge::Boundary]);
                self.constant(Ty::Num, edge)
            }
            (Ty::Arr | Ty::Typed, 1..=3) => self.fresh(Ty::List),
            (_, 1..=7) if ty.has_identity() => self.fresh(ty),
            (_, 1 | 2) => self.constant(Ty::Any, Edge::Mild),
            (_, 5..=7) => self.leaf(Ty::Hooked),
            (_, 9) => {
                let ty = self.pick(&[Ty::Big, Ty::Sym, Ty::Arr, Ty::Obj]);
                match ty {
                    _ if !self.has_type(ty) => name("null"),
                    Ty::Big => Expr::Numeral("1n".to_owned()),
                    _ => self.fresh(ty),
                }
            }
            _ => string(self.pick(&["3", "", "a", "-0", "1.5", "abc"])),
        }
    }
}
