//! A recursive-descent parser of JSON. It calls no JavaScript, so nothing is collected meanwhile.

use std::ops::Range;

use birdstrike_base::number;
use birdstrike_runtime::{
    Attributes, ErrorKind, JsResult, JsString, Property, PropertyKey, Throw, Units, Value, Vm,
};
use rustc_hash::FxHashMap;

use crate::text::{Builder, read_hex, unit_at};

/// A double holds every integer of so many digits.
const MAX_EXACT_DIGITS: usize = 15;

/// The standard's JSON Parse Record: a value, and where it and its parts came from.
pub struct Record {
    pub value: Value,
    pub source: Range<usize>,
    pub parts: FxHashMap<PropertyKey, Record>,
}

impl Record {
    /// Every key and value in the tree.
    pub fn cells(&self) -> (Vec<PropertyKey>, Vec<Value>) {
        let (mut keys, mut values, mut pending) = (Vec::new(), Vec::new(), vec![self]);
        while let Some(record) = pending.pop() {
            values.push(record.value);
            keys.extend(record.parts.keys());
            pending.extend(record.parts.values());
        }
        (keys, values)
    }
}

/// Records have their parts only if `keeps_parts` asks for them.
pub fn parse(vm: &mut Vm, text: JsString, keeps_parts: bool) -> JsResult<Record> {
    let text = text.units(vm);
    let mut parser = Parser { heap_before: vm.heap.size(), vm, text, index: 0, keeps_parts };
    let record = parser.record()?;
    parser.skip_space();
    if parser.index < text.len() { Err(parser.unexpected()) } else { Ok(record) }
}

/// To the grammar, all units beyond Latin-1 look alike.
fn narrow(unit: u16) -> u8 {
    u8::try_from(unit).unwrap_or(u8::MAX)
}

struct Parser<'a> {
    vm: &'a mut Vm,
    text: Units<'a>,
    index: usize,
    keeps_parts: bool,
    /// The size of the heap at the start. No poll comes before the end, to see how it has grown.
    heap_before: usize,
}

impl Parser<'_> {
    #[inline]
    fn peek(&self) -> Option<u8> {
        unit_at(self.text, self.index).map(narrow)
    }

    #[inline]
    fn eat(&mut self, expected: u8) -> bool {
        let is_next = self.peek() == Some(expected);
        self.index += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, expected: u8) -> JsResult<()> {
        if self.eat(expected) { Ok(()) } else { Err(self.unexpected()) }
    }

    #[inline]
    fn skip_while(&mut self, is_skipped: impl Fn(u8) -> bool) -> Range<usize> {
        let start = self.index;
        self.index += match self.text {
            Units::Latin1(units) => {
                units[start..].iter().take_while(|&&unit| is_skipped(unit)).count()
            }
            Units::Utf16(units) => {
                units[start..].iter().take_while(|&&unit| is_skipped(narrow(unit))).count()
            }
        };
        start..self.index
    }

    fn skip_space(&mut self) {
        self.skip_while(|unit| matches!(unit, b' ' | b'\t' | b'\n' | b'\r'));
    }

    fn unexpected(&mut self) -> Throw {
        let what = if self.peek().is_some() { "character" } else { "end" };
        let message = format!("Unexpected {what} in JSON at position {}", self.index);
        self.vm.throw_error(ErrorKind::Syntax, &message)
    }

    fn record(&mut self) -> JsResult<Record> {
        self.vm.check_stack()?;
        self.skip_space();
        let (start, mut parts) = (self.index, FxHashMap::default());
        let value = match self.peek() {
            Some(b'{') => self.object(&mut parts),
            Some(b'[') => self.array(&mut parts),
            Some(b'"') => self.string(Vm::string_from_units).map(Value::from),
            Some(b't') => self.word("true", Value::TRUE),
            Some(b'f') => self.word("false", Value::FALSE),
            Some(b'n') => self.word("null", Value::NULL),
            _ => self.number(),
        }?;
        Ok(Record { value, source: start..self.index, parts })
    }

    fn word(&mut self, word: &str, value: Value) -> JsResult<Value> {
        word.bytes().try_for_each(|letter| self.expect(letter)).map(|()| value)
    }

    /// Reads an opening bracket, and then items with commas between them, up to `close`.
    fn sequence(
        &mut self,
        close: u8,
        mut item: impl FnMut(&mut Self) -> JsResult<()>,
    ) -> JsResult<()> {
        self.index += 1;
        self.skip_space();
        if self.eat(close) {
            return Ok(());
        }
        loop {
            item(self)?;
            if self.keeps_parts {
                self.vm.heap.account(size_of::<Record>());
            }
            self.vm.reserve(self.vm.heap.size() - self.heap_before)?;
            self.skip_space();
            if !self.eat(b',') {
                return self.expect(close);
            }
        }
    }

    fn array(&mut self, parts: &mut FxHashMap<PropertyKey, Record>) -> JsResult<Value> {
        let mut values = Vec::new();
        self.sequence(b']', |parser| {
            let (key, record) = (PropertyKey::index(values.len() as u32), parser.record()?);
            values.push(record.value);
            if parser.keeps_parts {
                parts.insert(key, record);
            }
            parser.vm.check_list_length(values.len())
        })?;
        Ok(self.vm.new_array(&values).into())
    }

    fn object(&mut self, parts: &mut FxHashMap<PropertyKey, Record>) -> JsResult<Value> {
        let object = self.vm.new_object();
        self.sequence(b'}', |parser| {
            parser.skip_space();
            let name = parser.string(|vm, units| Ok(vm.intern_units(units)))?;
            parser.skip_space();
            parser.expect(b':')?;
            let (key, record) = (parser.vm.string_key(name), parser.record()?);
            object.put(parser.vm, key, Property::data(record.value, Attributes::DEFAULT));
            if parser.keeps_parts {
                parts.insert(key, record);
            }
            Ok(())
        })?;
        Ok(object.into())
    }

    fn digits(&mut self) -> JsResult<()> {
        if self.skip_while(|unit| unit.is_ascii_digit()).is_empty() {
            Err(self.unexpected())
        } else {
            Ok(())
        }
    }

    fn number(&mut self) -> JsResult<Value> {
        let start = self.index;
        let (is_negative, first_digit) = (self.eat(b'-'), self.index);
        if !self.eat(b'0') {
            self.digits()?;
        }
        if self.index - first_digit <= MAX_EXACT_DIGITS
            && !matches!(self.peek(), Some(b'.' | b'e' | b'E'))
        {
            let digits = self.text.slice(first_digit..self.index).iter();
            let magnitude =
                digits.fold(0.0, |value, digit| value * 10.0 + f64::from(digit - u16::from(b'0')));
            return Ok(if is_negative { -magnitude } else { magnitude }.into());
        }
        if self.eat(b'.') {
            self.digits()?;
        }
        if self.eat(b'e') || self.eat(b'E') {
            self.index += usize::from(matches!(self.peek(), Some(b'+' | b'-')));
            self.digits()?;
        }
        Ok(number::from_string(&self.text.slice(start..self.index).to_text()).into())
    }

    fn string(
        &mut self,
        make: impl Fn(&mut Vm, Units) -> JsResult<JsString>,
    ) -> JsResult<JsString> {
        self.expect(b'"')?;
        let mut string = Builder::new();
        loop {
            let plain = self.skip_while(|unit| unit >= b' ' && unit != b'"' && unit != b'\\');
            if string.units().is_empty() && self.eat(b'"') {
                return make(self.vm, self.text.slice(plain));
            }
            string.push_units(self.vm, self.text.slice(plain))?;
            if !self.eat(b'\\') {
                self.expect(b'"')?;
                return make(self.vm, string.units());
            }
            let (code, width) = self.escape().ok_or_else(|| self.unexpected())?;
            string.push_code_point(self.vm, code)?;
            self.index += width;
        }
    }

    /// What the units after a backslash stand for, and how many they are.
    fn escape(&self) -> Option<(u32, usize)> {
        let unit = match self.peek()? {
            b'u' => return Some((read_hex(self.text, self.index + 1, 4)?, "u0000".len())),
            unit @ (b'"' | b'\\' | b'/') => unit,
            b'b' => 0x08,
            b'f' => 0x0C,
            b'n' => b'\n',
            b'r' => b'\r',
            b't' => b'\t',
            _ => return None,
        };
        Some((unit.into(), 1))
    }
}
