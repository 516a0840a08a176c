//! Stores of new cells in older ones, which a generational collector has to hear of.

use birdstrike_syntax::ast::{Expr, array, name, number, record, string};

use crate::generator::Generator;
use crate::types::Ty;

impl Generator {
    /// A collection may come between making the holder and the store, and between that and the load.
    pub fn store_in_older(&mut self) -> Option<()> {
        if !self.may_nest() || !self.can_afford(20) {
            return None;
        }
        let length = self.pick(&[2, 2, 2, 700, 1025]);
        let holder = match length {
            2 if self.percent(60) => record([("a", number(1)), ("o", name("null"))]),
            2 => array([name("null"), name("null")]),
            _ if self.has_edition(2015) => {
                name("Array").call([number(length)]).method("fill", [name("null")])
            }
            _ => return None,
        };
        let is_list = !matches!(holder, Expr::Object(_));
        let holder = self.bind_with("const", holder, Ty::Opaque).read();
        let place = match is_list {
            true => holder.clone().at(number(self.pick(&[1, length / 2, length - 1]))),
            false => holder.clone().dot(self.pick(&["o", "o", "s"])),
        };
        self.layered(&mut |g| {
            g.let_time_pass();
            let young = g.young_cell();
            g.emit(place.clone().assign(young));
        });
        if is_list && self.percent(60) {
            let distance = number(self.pick(&[1, 63, 65]));
            let shuffle = match self.below(4) {
                0 => holder.clone().method("shift", []),
                1 => holder.clone().method("splice", [number(0), distance]),
                2 => holder.clone().method("unshift", [number(0)]),
                _ => holder.clone().method("reverse", []),
            };
            self.emit(shuffle);
        }
        self.let_time_pass();
        let kept = if length > 2 { holder.method("filter", [name("Boolean")]) } else { holder };
        self.bind_with("const", kept, Ty::Opaque);
        self.spend(if length > 2 { 15 } else { 5 });
        Some(())
    }

    fn let_time_pass(&mut self) {
        match self.below(4) {
            0 => {}
            1 => self.short_loop(|_| {}),
            _ => {
                let call = self.tick();
                self.emit(call);
            }
        }
    }

    fn young_cell(&mut self) -> Expr {
        let value = self.number_variable(Ty::Int);
        match self.below(4) {
            0 => record([("a", value)]),
            1 => array([value]),
            2 => string("new").op("+", value.op("|", number(0))),
            _ => self.parity().select(array([value.clone()]), value),
        }
    }
}
