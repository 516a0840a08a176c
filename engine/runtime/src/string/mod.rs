//! Strings: Latin-1 or UTF-16, either flat or a rope that is flattened when first read.

mod atoms;
mod cell;
mod flatten;
mod units;

use birdstrike_base::layout::string::MAX_LENGTH;

pub(crate) use atoms::Atoms;
pub use cell::JsString;
pub use units::Units;

use crate::{JsResult, Vm};

/// Shorter results are copied, since a rope or a slice would take as much room.
const MIN_SHARED_LENGTH: u32 = 24;

impl Vm {
    /// A string from text whose length the engine, not the program, decides.
    pub fn string(&mut self, text: &str) -> JsString {
        if text.is_ascii() {
            JsString::new(&mut self.heap, Units::Latin1(text.as_bytes()))
        } else {
            JsString::new(&mut self.heap, Units::Utf16(&text.encode_utf16().collect::<Vec<_>>()))
        }
    }

    pub fn string_from_units(&mut self, units: Units<'_>) -> JsResult<JsString> {
        if units.len() == 1 {
            return Ok(self.unit_string(units.at(0)));
        }
        self.check_string_length(units.len())?;
        Ok(JsString::new(&mut self.heap, units))
    }

    /// The decimal digits of an integer.
    pub(crate) fn int_string(&mut self, int: i32) -> JsString {
        let mut text = [b'-'; "-2147483648".len()];
        let (mut start, mut rest) = (text.len(), int.unsigned_abs());
        while start == text.len() || rest > 0 {
            start -= 1;
            (text[start], rest) = (b'0' + (rest % 10) as u8, rest / 10);
        }
        match text[start - usize::from(int < 0)..] {
            [digit] => self.unit_string(digit.into()),
            ref text => JsString::new(&mut self.heap, Units::Latin1(text)),
        }
    }

    /// The string of one code unit.
    pub fn unit_string(&mut self, unit: u16) -> JsString {
        let Some(cached) = self.unit_strings.get(usize::from(unit)) else {
            return JsString::new(&mut self.heap, Units::Utf16(&[unit]));
        };
        cached.unwrap_or_else(|| {
            let string = self.intern_units(Units::Utf16(&[unit]));
            self.unit_strings[usize::from(unit)] = Some(string);
            string
        })
    }

    /// Refuses a string that is too long. Call it before building one of a length that the
    /// program chose.
    #[inline(always)]
    pub fn check_string_length(&mut self, length: usize) -> JsResult<()> {
        if length > MAX_LENGTH as usize {
            return Err(self.size_limit_error("Invalid string length"));
        }
        self.reserve(length)
    }

    #[inline]
    pub fn concat(&mut self, left: JsString, right: JsString) -> JsResult<JsString> {
        if left.is_empty() || right.is_empty() {
            return Ok(if left.is_empty() { right } else { left });
        }
        let length = left.len() + right.len();
        if length < MIN_SHARED_LENGTH {
            return Ok(JsString::of_flat_pair(&mut self.heap, left, right));
        }
        self.check_string_length(length as usize)?;
        Ok(JsString::rope(&mut self.heap, left, right))
    }

    /// The code units from `start` up to `end`, which must be in order and in bounds.
    pub fn substring(&mut self, string: JsString, start: u32, end: u32) -> JsString {
        let units = string.units(self).slice(start as usize..end as usize);
        match end - start {
            length if length == string.len() => string,
            1 => self.unit_string(units.at(0)),
            ..MIN_SHARED_LENGTH => JsString::new(&mut self.heap, units),
            _ => JsString::slice(&mut self.heap, string, start..end),
        }
    }

    #[inline]
    pub fn strings_equal(&mut self, left: JsString, right: JsString) -> bool {
        left == right
            || (left.len() == right.len()
                && !(left.is_interned() && right.is_interned())
                && left.units(self) == right.units(self))
    }
}

impl JsString {
    #[inline]
    pub fn units(&self, vm: &mut Vm) -> Units<'_> {
        self.flatten(&mut vm.heap)
    }

    /// The text, with U+FFFD for each lone surrogate.
    pub fn to_text(self, vm: &mut Vm) -> String {
        self.units(vm).to_text()
    }
}
