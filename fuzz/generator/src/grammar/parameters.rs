//! Values for the parameters of builtins, in and around what each accepts.

use birdstrike_syntax::ast::{
    Expr, Function, Key, Member, Stmt, array, name, number, path, record, string,
};

use super::{Edge, Shape};
use crate::dialect::Part;
use crate::generator::Generator;
use crate::prelude::observe;
use crate::types::{KEYS, Ty};

const NUMBER_PIECES: &[&str] = &[
    "0",
    "1",
    "1",
    "7",
    "9",
    "12",
    "00",
    "4294967296",
    "9007199254740993",
    ".",
    ".5",
    "-",
    "+",
    "e",
    "e3",
    "e-7",
    "E+21",
    "0x",
    "0b",
    "0o",
    "f",
    "z",
    " ",
    "\n",
    "_",
    "Infinity",
    "n",
];
const ENCODED_PIECES: &[&str] = &[
    "a",
    "%20",
    "%2f",
    "%23",
    "%41",
    "%C3%A9",
    "%e2%82%ac",
    "%F0%9F%90%A6",
    "%ED%A0%80",
    "%C0%80",
    "%u20AC",
    "%",
    "%8",
    "+",
];
const BASE64_PIECES: &[&str] =
    &["QUJD", "/+8A", "-_8A", "QQ==", "QUI=", "QQ", "QR==", "Q", " ", "="];
const HEX_PIECES: &[&str] = &["00", "7f", "80", "Ff", "a9", "1", "g0"];
const REPLACEMENT_PIECES: &[&str] =
    &["x", "$&", "$`", "$'", "$$", "$1", "$2", "$01", "$10", "$0", "$<g0>", "$<g1>", "$<", "$"];
const JSON_ATOMS: &[&str] = &[
    "0",
    "-0",
    "1.5",
    "-12",
    "1e3",
    "2E-2",
    "2147483648",
    "true",
    "false",
    "null",
    "\"\"",
    "\"a\"",
    "\"\\u00e9\\n\\/\"",
    "\"\\ud83d\"",
    "\"\\f\\r\\t\\\"\"",
    "\"\u{20ac}\\b\\\\\"",
];

impl Generator {
    pub fn argument_for(&mut self, ty: Ty) -> Expr {
        match ty {
            Ty::Index => match self.below(10) {
                0 => self.constant(Ty::Num, Edge::Extreme),
                1 => self.literal(Ty::Any),
                2 if self.percent(50) => self.constant(Ty::Num, Edge::Boundary),
                _ => number(self.pick(&[0, 0, 1, 1, 2, 2, 3, 4, 5, 8, 9, -1, -1, -2, -3, -5, -9])),
            },
            Ty::Size if self.percent(12) => number(self.pick(&[-1.0, -0.5, 1.5, f64::NAN])),
            Ty::Size => number(self.pick(&[0, 1, 2, 2, 3, 4, 5, 8, 11, 16, 17, 33])),
            Ty::Radix => number(self.pick(&[2, 2, 8, 10, 16, 16, 32, 36, 3, 0, 1, 37])),
            Ty::Digits => number(self.pick(&[0, 1, 1, 2, 3, 6, 7, 15, 17, 20, 21, 100, 101, -1])),
            Ty::Exponent => number(self.pick(&[0.0, 1.0, 2.0, 3.0, -1.0, f64::INFINITY, f64::NAN])),
            Ty::CodePoint => number(self.pick(&[
                0, 65, 97, 127, 128, 255, 256, 0xd83d, 0xdc26, 0xffff, 0x10000, 0x10ffff, 0x110000,
                -1,
            ])),
            Ty::DateField if self.percent(15) => self.literal(Ty::Num),
            Ty::DateField => {
                number(self.pick(&[
                    0, 1, 2, -1, 11, 12, 24, 28, 29, 31, 60, 99, 100, 1000, 1900, 2000, 2024,
                ]))
            }
            Ty::DateText => self.date_text(),
            Ty::NumberText => self.pieces(NUMBER_PIECES),
            Ty::Encoded => self.pieces(ENCODED_PIECES),
            Ty::Base64 => self.pieces(BASE64_PIECES),
            Ty::Hex => self.pieces(HEX_PIECES),
            Ty::Json => {
                let mut units = Vec::from_iter(self.json(0).encode_utf16());
                if self.percent(20) {
                    let place = self.below(units.len());
                    units[place] = self.pick(b" ,0\"\t}.").into();
                }
                Expr::String(units)
            }
            Ty::Flags => self.pieces(&["g", "i", "m", "y", "s", "u", "d", "v", ""]),
            Ty::Form => string(self.pick(&["NFC", "NFD", "NFKC", "NFKD", "nfc"])),
            Ty::Replacement if self.percent(30) => {
                let body = vec![
                    observe([name("arguments")]).into(),
                    Stmt::Return(self.pieces(REPLACEMENT_PIECES)),
                ];
                Function::new(&[], body).into()
            }
            Ty::Replacement => self.pieces(REPLACEMENT_PIECES),
            Ty::Pattern if self.has(Part::RegExp) && self.percent(50) => self.fresh(Ty::RegExp),
            Ty::Pattern => self.literal(Ty::Str),
            Ty::Key => match self.below(12) {
                0 if self.has(Part::Symbols) => self.leaf(Ty::Sym),
                1 | 2 => number(self.pick(&[0.0, 1.0, 2.0, -0.0, -1.0, 1.5])),
                3 => string(self.pick(&["0", "01", "-0", "", "4294967295", "k1"])),
                _ => string(self.pick(&KEYS[..4]).0),
            },
            Ty::Keys => array(self.several(&[1, 2, 4], |g| g.argument_for(Ty::Key))),
            Ty::Proto if self.percent(20) => name("null"),
            Ty::Proto => self.leaf(Ty::Obj),
            Ty::Descriptor => self.descriptor("a"),
            Ty::Descriptors => record(
                self.several(&[1, 2], |g| (g.pick(&["a", "b", "c", "0"]), g.descriptor("a"))),
            ),
            Ty::Entries => array(
                self.several(&[0, 1, 2, 3, 5, 9], |g| array([g.part(Ty::Any), g.part(Ty::Int)])),
            ),
            Ty::Options => record(self.several(&[0, 1, 2], |g| match g.below(6) {
                0 => ("cause", g.part(Ty::Any)),
                1 => ("raw", g.elements()),
                2 => ("alphabet", string("base64url")),
                3 => ("omitPadding", name("true")),
                4 => ("maxByteLength", g.fresh(Ty::Size)),
                _ => ("lastChunkHandling", string(g.pick(&["strict", "stop-before-partial"]))),
            })),
            Ty::List => match self.below(8) {
                0 => record([
                    ("length", number(self.pick(&[0, 2, 3]))),
                    ("0", self.part(Ty::Int)),
                    ("2", self.part(Ty::Any)),
                ]),
                1 => self.arguments_object(),
                2 if self.has(Part::TypedArrays) => self.fresh(Ty::Typed),
                _ => self.elements(),
            },

            Ty::SetLike if self.percent(25) => {
                let (has, keys) =
                    (self.literal(Ty::Bool), self.constantly(Self::elements).method("values", []));
                let (has, keys) = (self.hook_function(has).into(), self.hook_function(keys).into());
                record([("size", self.fresh(Ty::Size)), ("has", has), ("keys", keys)])
            }
            Ty::SetLike => self.fresh(Ty::Set),
            Ty::Promises => array(self.several(&[0, 1, 2, 3], |g| {
                if g.percent(60) { g.fresh(Ty::Promise) } else { g.part(Ty::Int) }
            })),
            Ty::Callback => self.callback(&[Ty::Num, Ty::Int], Ty::Num),
            Ty::Predicate => self.callback(&[Ty::Num, Ty::Int], Ty::Bool),
            Ty::ListCallback => self.callback(&[Ty::Num, Ty::Int], Ty::Arr),
            Ty::Reviver => {
                let replaced = name("key").op("===", string(self.pick(&["a", "b", "0", "1"])));
                let result = replaced.select(self.literal(Ty::Any), name("value"));
                Function::new(
                    &["key", "value"],
                    vec![observe([name("key")]).into(), Stmt::Return(result)],
                )
                .into()
            }
            Ty::Comparator => {
                // Any other order would depend on which pairs an engine compares.
                let mask = self.pick(&[1, 3, -1]);
                let [a, b] = ["a", "b"].map(|it| name(it).op("&", number(mask)));
                Function::new(&["a", "b"], vec![Stmt::Return(a.op("-", b))]).into()
            }
            Ty::Handler => {
                let result = self.literal(Ty::Any);
                let end = if self.percent(20) { Stmt::Throw(result) } else { Stmt::Return(result) };
                Function::new(&["value"], vec![observe([name("value")]).into(), end]).into()
            }
            Ty::Executor => {
                let settle = |g: &mut Self| {
                    name(g.pick(&["resolve", "resolve", "reject"]))
                        .call([g.literal(Ty::Any)])
                        .into()
                };
                Function::new(&["resolve", "reject"], self.several(&[1, 1, 2], settle)).into()
            }
            _ => unreachable!("{ty:?} is a type of its own, and no role of a parameter"),
        }
    }

    fn pieces(&mut self, table: &[&str]) -> Expr {
        string(&self.several(&[1, 1, 2, 2, 3, 4], |g| g.pick(table)).concat())
    }

    fn json(&mut self, depth: usize) -> String {
        let member = |g: &mut Self| {
            format!("\"{}\": {}", g.pick(&["a", "b", "0", "1", "__proto__"]), g.json(depth + 1))
        };
        match self.below(3 + 3 * depth) {
            0 if depth < 3 => {
                format!("[{}]", self.several(&[0, 1, 2, 3], |g| g.json(depth + 1)).join(","))
            }
            1 if depth < 3 => format!("{{{}}}", self.several(&[0, 1, 2, 3], member).join(", ")),
            _ => self.pick(JSON_ATOMS).to_owned(),
        }
    }

    fn date_text(&mut self) -> Expr {
        if self.percent(20) {
            // The standard asks that these forms are read back, to the second.
            let time = number(self.pick(&[0.0, 951782400000.0, 1709251199000.0, -1e12]));
            return name("Date")
                .construct([time])
                .method(self.pick(&["toUTCString", "toJSON"]), []);
        }
        let years = ["1970", "2000", "2024", "0001", "0000", "+012345", "-000001"];
        let mut text = self.pick(&years).to_owned();
        text += self.pick(&["", "-02", "-02-28", "-12-31", "-03-01"]);
        if self.percent(60) {
            text += self.pick(&["T00:00", "T23:59:59", "T12:30:00.123", "T24:00:00"]);
            text += self.pick(&["", "Z", "+01:30", "-12:00"]);
        }
        string(&text)
    }

    /// For the property `key`, which decides what an accessor may use.
    pub fn descriptor(&mut self, key: &'static str) -> Expr {
        let mut fields = Vec::new();
        if self.percent(40) && self.nesting < 4 {
            let (getter, setter) = self.accessor_functions(key, false);
            fields.extend(getter.map(|it| ("get", it.into())));
            fields.extend(setter.map(|it| ("set", it.into())));
        } else {
            if self.percent(65) {
                fields.push(("value", self.value_for(key)));
            }
            if self.percent(70) {
                fields.push(("writable", name(self.pick(&["false", "false", "true"]))));
            }
        }
        for (attribute, rate, mostly) in [("enumerable", 40, 50), ("configurable", 75, 88)] {
            if self.percent(rate) {
                fields.push((attribute, name(if self.percent(mostly) { "true" } else { "false" })));
            }
        }
        record(fields)
    }

    fn callback(&mut self, parameters: &[Ty], result: Ty) -> Expr {
        if !self.can_afford(30) || self.nesting > 4 {
            return name(self.pick(&["Boolean", "Number", "Array"]));
        }
        let shape = Shape {
            result: Some(result),
            is_arrow: self.has_edition(2015) && self.percent(75),
            ..Shape::plain(parameters)
        };
        self.repeated(5, |g| g.function(shape, Self::short_body)).into()
    }

    pub fn resource(&mut self, symbol: &str) -> Expr {
        let key = Key::from(path("Symbol").dot(symbol));
        let mut dispose = self.hook_function(number(0));
        dispose.body.insert(0, observe([self.literal(Ty::Int)]).into());
        if self.percent(20) {
            dispose.body.pop();
            dispose.body.push(Stmt::Throw(self.literal(Ty::Int)));
        }
        Expr::Object(vec![Member::Method(key, dispose)])
    }
}
