//! Building strings piece by piece.

use birdstrike_runtime::{JsResult, JsString, Units, Value, Vm};

/// No limit is this low.
const UNCHECKED_LENGTH: usize = 1 << 16;

/// A string in the making, which stays narrow for as long as it can, and refuses to grow too long.
pub enum Builder {
    Latin1(Vec<u8>),
    Utf16(Vec<u16>),
}

impl Builder {
    pub fn new() -> Builder {
        Builder::Latin1(Vec::new())
    }

    /// Makes room at once for a string of about this length, if it has none yet.
    #[inline]
    pub fn expect(&mut self, length: usize) {
        if let Builder::Latin1(units) = self
            && units.capacity() == 0
        {
            *units = Vec::with_capacity(length.min(UNCHECKED_LENGTH) + 16);
        }
    }

    #[inline]
    pub fn units(&self) -> Units<'_> {
        match self {
            Builder::Latin1(units) => Units::Latin1(units),
            Builder::Utf16(units) => Units::Utf16(units),
        }
    }

    #[inline]
    pub fn push_units(&mut self, vm: &mut Vm, units: Units) -> JsResult<()> {
        match (&mut *self, units) {
            (Builder::Latin1(own), Units::Latin1(units))
                if own.len() + units.len() <= UNCHECKED_LENGTH =>
            {
                own.extend_from_slice(units);
                Ok(())
            }
            _ => self.push_checked(vm, units),
        }
    }

    fn push_checked(&mut self, vm: &mut Vm, units: Units) -> JsResult<()> {
        vm.check_string_length(self.units().len() + units.len())?;
        match (&mut *self, units) {
            (Builder::Latin1(own), Units::Latin1(units)) => own.extend_from_slice(units),
            (Builder::Latin1(own), Units::Utf16(units))
                if units.iter().all(|&unit| unit <= 0xFF) =>
            {
                own.extend(units.iter().map(|&unit| unit as u8));
            }
            (Builder::Latin1(_), _) => {
                *self = Builder::Utf16(self.units().iter().chain(units.iter()).collect())
            }
            (Builder::Utf16(own), Units::Utf16(units)) => own.extend_from_slice(units),
            (Builder::Utf16(own), Units::Latin1(units)) => {
                own.extend(units.iter().map(|&unit| u16::from(unit)))
            }
        }
        Ok(())
    }

    /// Appends what the standard's ToString gives.
    #[inline]
    pub fn push_value(&mut self, vm: &mut Vm, value: Value) -> JsResult<()> {
        match value.as_int() {
            Some(int) => self.push_ascii(vm, itoa::Buffer::new().format(int)),
            None => vm.to_string(value).and_then(|string| self.push(vm, string)),
        }
    }

    #[inline]
    pub fn push(&mut self, vm: &mut Vm, string: JsString) -> JsResult<()> {
        let units = string.units(vm);
        self.push_units(vm, units)
    }

    #[inline]
    pub fn push_ascii(&mut self, vm: &mut Vm, text: &str) -> JsResult<()> {
        debug_assert!(text.is_ascii());
        self.push_units(vm, Units::Latin1(text.as_bytes()))
    }

    #[inline]
    pub fn push_code_point(&mut self, vm: &mut Vm, code_point: u32) -> JsResult<()> {
        match (u8::try_from(code_point), char::from_u32(code_point)) {
            (Ok(byte), _) => self.push_units(vm, Units::Latin1(&[byte])),
            (_, Some(character)) => {
                self.push_units(vm, Units::Utf16(character.encode_utf16(&mut [0; 2])))
            }
            _ => self.push_units(vm, Units::Utf16(&[code_point as u16])),
        }
    }

    pub fn finish(&self, vm: &mut Vm) -> JsResult<Value> {
        vm.string_from_units(self.units()).map(Value::from)
    }
}

/// Each character, or as an error each lone surrogate.
pub fn characters(units: Units<'_>) -> impl Iterator<Item = Result<char, u16>> {
    char::decode_utf16(units.iter())
        .map(|result| result.map_err(|error| error.unpaired_surrogate()))
}

/// Where the code point that starts at `index` ends.
#[inline]
pub fn next_code_point_index(units: Units, index: usize) -> usize {
    if let Units::Latin1(_) = units {
        return index + 1;
    }
    let first = characters(units.slice(index..units.len())).next();
    index + first.and_then(Result::ok).map_or(1, char::len_utf16)
}

/// The number that `count` hexadecimal digits spell, from `start` on.
pub fn read_hex(units: Units, start: usize, count: usize) -> Option<u32> {
    let digit = |index| char::from_u32(unit_at(units, index)?.into())?.to_digit(16);
    (start..start + count).try_fold(0, |value, index| Some(value << 4 | digit(index)?))
}

#[inline]
pub fn unit_at(units: Units, index: usize) -> Option<u16> {
    (index < units.len()).then(|| units.at(index))
}
