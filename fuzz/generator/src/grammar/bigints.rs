//! Operations on BigInts. Engines hold those of 64 bits in machine words, so most are near that limit.

use birdstrike_syntax::ast::{Expr, Token, name, number, prefix, string};

use super::{COMPARISONS, Edge};
use crate::dialect::Part;
use crate::generator::Generator;
use crate::types::Ty;

const OPERATORS: &[Token] = &["+", "+", "-", "-", "*", "*", "/", "%", "&", "|", "^", "<<", ">>"];
/// Around the ends of signed and unsigned words, and the factors whose products reach those.
const LIMITS: &[i128] =
    &[1 << 31, 3037000500, 1 << 32, 1 << 53, 1 << 62, 1 << 63, 1 << 63, 1 << 64];

fn big(value: i128) -> Expr {
    let magnitude = Expr::Numeral(format!("{}n", value.abs()));
    if value < 0 { prefix("-", magnitude) } else { magnitude }
}

impl Generator {
    pub fn big_operation(&mut self, ty: Ty) -> Option<Expr> {
        let left = self.has(Part::BigInt).then(|| self.expr(Ty::Big))?;
        Some(match (ty, self.below(8)) {
            (Ty::Bool, _) => {
                let other = self.pick(&[Ty::Big, Ty::Big, Ty::Num, Ty::Int, Ty::Str]);
                left.op(self.pick(COMPARISONS), self.expr(other))
            }
            (Ty::Num, _) => name("Number").call([left]),
            (_, 0) => prefix(self.pick(&["-", "~"]), left),
            (_, 1) => {
                let count = self.pick(&["0n", "1n", "3n", "31n", "64n", "65n"]);
                let operator = if count.len() == 2 {
                    self.pick(&["<<", ">>", "**"])
                } else {
                    self.pick(&["<<", ">>"])
                };
                left.op(operator, Expr::Numeral(count.to_owned()))
            }
            (_, 2) => {
                let bits = number(self.pick(&[0, 1, 32, 63, 64, 64, 65]));
                name("BigInt").method(self.pick(&["asIntN", "asUintN"]), [bits, left])
            }
            (_, 3) => left.op("+", name("BigInt").call([self.expr(Ty::Int)])),
            _ => left.op(self.pick(&["+", "-", "*", "/", "%", "&", "|", "^"]), self.expr(Ty::Big)),
        })
    }

    /// An operation on BigInts that may take several words.
    pub fn wide_operation(&mut self, operator: Token) -> Expr {
        let (left, right) = (self.wide_integer(), self.wide_integer());
        match operator {
            "<<" | ">>" => {
                left.op(operator, big(self.pick(&[-129, -64, -1, 1, 64, 127, 128, 200])))
            }
            "*" if self.percent(30) => left.op("**", big(self.pick(&[-1, 0, 1, 3]))),
            _ if COMPARISONS.contains(&operator) && self.percent(40) => {
                let digits = right.method("toString", [number(16)]);
                let text = string("0x").op("+", digits);
                left.op(operator, if self.percent(50) { text } else { self.literal(Ty::Num) })
            }
            _ => left.op(operator, right),
        }
    }

    pub fn wide_integer(&mut self) -> Expr {
        let zeros = "0".repeat(self.pick(&[0, 15, 31, 31, 32, 47]));
        let digits = format!("0x{}{zeros}n", self.pick(&["1", "8", "8", "f1"]));
        let near = Expr::Numeral(digits).op("+", big(self.pick(&[-1, 0, 0, 1])));
        if self.percent(40) { prefix("-", near) } else { near }
    }

    /// Some operations that mostly stay within one kind of word, or are cut back to it, as in a hash.
    pub fn word_chain(&mut self) -> Option<()> {
        if !self.has(Part::BigInt) || !self.may_nest() || !self.can_afford(20) {
            return None;
        }
        let is_signed = self.percent(50);
        let start = self.word(is_signed);
        let start = self.cut_to_word(start, is_signed);
        let state = self.bind_with("let", start, Ty::Opaque).read();
        self.layered(&mut |g| {
            let mut value = state.clone();
            for _ in 0..g.pick(&[1, 2, 3]) {
                value = g.word_operation(value, is_signed);
            }
            let value = g.cut_to_word(value, is_signed);
            g.emit(state.clone().assign(value));
        });
        for _ in 0..self.pick(&[2, 3, 5]) {
            let left = if self.percent(30) { state.clone() } else { self.word(is_signed) };
            let value = self.word_operation(left, is_signed);
            let used = match self.below(8) {
                0 => name("Number").call([value]),
                1 => prefix("!", value),
                2 => value.op(self.pick(COMPARISONS), self.word(is_signed)),
                3 => self.cut_to_word(value, is_signed),
                _ => value,
            };
            self.bind_with("const", used, Ty::Opaque);
        }
        let test = self.cold_condition();
        self.observe_if(test, vec![state.clone()]);
        self.bind_with("const", state, Ty::Opaque);
        self.spend(10);
        Some(())
    }

    fn word(&mut self, is_signed: bool) -> Expr {
        if self.percent(25) {
            let int = self.number_variable(Ty::Int);
            let int =
                if is_signed { int.op("|", number(0)) } else { int.op("&", number(i32::MAX)) };
            return name("BigInt").call([int]);
        }
        let limit = self.pick(LIMITS) + self.pick(&[-2, -1, -1, 0, 1]);
        let small = self.integer(if is_signed { Edge::Mild } else { Edge::Tame }) as i128;
        let limit = if is_signed && self.percent(50) { -limit } else { limit };
        let test = if self.percent(60) { self.cold_condition() } else { self.parity() };
        test.select(big(limit), big(small))
    }

    fn word_operation(&mut self, left: Expr, is_signed: bool) -> Expr {
        match self.pick(OPERATORS) {
            _ if self.percent(10) => prefix(self.pick(&["-", "~"]), left),
            shift @ ("<<" | ">>") => {
                let [yes, no] =
                    [(); 2].map(|()| big(self.pick(&[0, 1, 5, 32, 33, 62, 63, 64, -1])));
                let count =
                    if self.percent(50) { self.cold_condition().select(yes, no) } else { no };
                left.op(shift, count)
            }
            division @ ("/" | "%") => left.op(division, self.word(is_signed).op("||", big(-1))),
            operator => left.op(operator, self.word(is_signed)),
        }
    }

    fn cut_to_word(&mut self, value: Expr, is_signed: bool) -> Expr {
        let bits = self.pick(&[64, 64, 64, 64, 63, 32, 7]);
        match is_signed {
            false if self.percent(40) => value.op("&", big((1 << bits) - 1)),
            _ => name("BigInt")
                .method(if is_signed { "asIntN" } else { "asUintN" }, [number(bits), value]),
        }
    }
}
