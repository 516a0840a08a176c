//! A recursive-descent parser of JSON. It calls no JavaScript, so nothing is collected meanwhile.

use std::collections::HashMap;
use std::ops::Range;

use birdstrike_base::number;
use birdstrike_runtime::{ErrorKind, JsResult, JsString, PropertyKey, Throw, Units, Value, Vm};

use crate::text::{Builder, read_hex, unit_at};

/// The standard's JSON Parse Record: a value, and where it and its parts came from.
pub struct Record {
    pub value: Value,
    pub source: Range<usize>,
    pub parts: HashMap<PropertyKey, Record>,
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
    let mut parser = Parser { vm, text, index: 0, keeps_parts };
    let record = parser.record()?;
    parser.skip_space();
    if parser.index < text.len() { Err(parser.unexpected()) } else { Ok(record) }
}

struct Parser<'a> {
    vm: &'a mut Vm,
    text: Units<'a>,
    index: usize,
    keeps_parts: bool,
}

impl Parser<'_> {
    /// The next unit. All beyond Latin-1 look alike.
    fn peek(&self) -> Option<u8> {
        unit_at(self.text, self.index).map(|unit| u8::try_from(unit).unwrap_or(u8::MAX))
    }

    fn eat(&mut self, expected: u8) -> bool {
        let is_next = self.peek() == Some(expected);
        self.index += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, expected: u8) -> JsResult<()> {
        if self.eat(expected) { Ok(()) } else { Err(self.unexpected()) }
    }

    fn skip_while(&mut self, is_skipped: impl Fn(u8) -> bool) -> Range<usize> {
        let start = self.index;
        while self.peek().is_some_and(&is_skipped) {
            self.index += 1;
        }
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
        let (start, mut parts) = (self.index, HashMap::new());
        let value = match self.peek() {
            Some(b'{') => self.object(&mut parts),
            Some(b'[') => self.array(&mut parts),
            Some(b'"') => self.string().map(Value::from),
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
            self.skip_space();
            if !self.eat(b',') {
                return self.expect(close);
            }
        }
    }

    fn array(&mut self, parts: &mut HashMap<PropertyKey, Record>) -> JsResult<Value> {
        let mut values = Vec::new();
        self.sequence(b']', |parser| {
            let (key, record) = (PropertyKey::index(values.len() as u32), parser.record()?);
            values.push(record.value);
            parts.extend(parser.keeps_parts.then_some((key, record)));
            Ok(())
        })?;
        Ok(self.vm.new_array(&values).into())
    }

    fn object(&mut self, parts: &mut HashMap<PropertyKey, Record>) -> JsResult<Value> {
        let object = self.vm.new_object();
        self.sequence(b'}', |parser| {
            parser.skip_space();
            let name = parser.string()?;
            parser.skip_space();
            parser.expect(b':')?;
            let (key, record) = (parser.vm.string_key(name), parser.record()?);
            parser.vm.create_data_property(object, key, record.value)?;
            parts.extend(parser.keeps_parts.then_some((key, record)));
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
        self.eat(b'-');
        if !self.eat(b'0') {
            self.digits()?;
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

    fn string(&mut self) -> JsResult<JsString> {
        self.expect(b'"')?;
        let mut string = Builder::new();
        loop {
            let plain = self.skip_while(|unit| unit >= b' ' && unit != b'"' && unit != b'\\');
            string.push_units(self.vm, self.text.slice(plain))?;
            if !self.eat(b'\\') {
                self.expect(b'"')?;
                return self.vm.string_from_units(string.units());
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
