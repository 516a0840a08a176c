//! The global functions that encode and decode percent escapes.

use birdstrike_runtime::{Call, ErrorKind, JsResult, Throw, Units, Value, Vm};

use crate::text::{Builder, characters, read_hex, unit_at};

/// What gives a whole URI its structure, and so is encoded and decoded only in a component.
pub const RESERVED: &str = ";/?:@&=+$,#";

fn malformed(vm: &mut Vm) -> Throw {
    vm.throw_error(ErrorKind::Uri, "URI malformed")
}

/// The standard's Encode.
pub fn encode(vm: &mut Vm, call: Call, kept: &str) -> JsResult<Value> {
    let (string, mut result) = (vm.to_string(call.argument(0))?, Builder::new());
    for character in characters(string.units(vm)) {
        let character = character.map_err(|_| malformed(vm))?;
        if character.is_ascii_alphanumeric()
            || "-_.!~*'()".contains(character)
            || kept.contains(character)
        {
            result.push_code_point(vm, character.into())?;
            continue;
        }
        for byte in character.encode_utf8(&mut [0; 4]).bytes() {
            result.push_ascii(vm, &format!("%{byte:02X}"))?;
        }
    }
    result.finish(vm)
}

/// The standard's Decode.
pub fn decode(vm: &mut Vm, call: Call, kept: &str) -> JsResult<Value> {
    let (string, mut result) = (vm.to_string(call.argument(0))?, Builder::new());
    let (units, mut index) = (string.units(vm), 0);
    while let Some(unit) = unit_at(units, index) {
        let decoded = (unit == b'%'.into())
            .then(|| escaped_character(units, index).ok_or_else(|| malformed(vm)));
        let decoded = decoded.transpose()?.filter(|&character| !kept.contains(character));
        result.push_code_point(vm, decoded.map_or(unit.into(), u32::from))?;
        index += decoded.map_or(1, |character| "%00".len() * character.len_utf8());
    }
    result.finish(vm)
}

fn escaped_byte(units: Units, index: usize) -> Option<u8> {
    (unit_at(units, index)? == b'%'.into())
        .then(|| read_hex(units, index + 1, 2))?
        .map(|byte| byte as u8)
}

/// The character whose UTF-8 bytes are escaped from `start` on.
fn escaped_character(units: Units, start: usize) -> Option<char> {
    let count = escaped_byte(units, start)?.leading_ones().max(1) as usize;
    let mut buffer = [0; 4];
    let bytes = buffer.get_mut(..count)?;
    for (byte, index) in bytes.iter_mut().zip((start..).step_by("%00".len())) {
        *byte = escaped_byte(units, index)?;
    }
    str::from_utf8(bytes).ok()?.chars().next()
}

pub fn escape(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (string, mut result) = (vm.to_string(call.argument(0))?, Builder::new());
    for unit in string.units(vm).iter() {
        match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii_alphanumeric() || b"@*_+-./".contains(&byte) => {
                result.push_code_point(vm, byte.into())
            }
            Ok(byte) => result.push_ascii(vm, &format!("%{byte:02X}")),
            Err(_) => result.push_ascii(vm, &format!("%u{unit:04X}")),
        }?;
    }
    result.finish(vm)
}

pub fn unescape(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (string, mut result) = (vm.to_string(call.argument(0))?, Builder::new());
    let (units, mut index) = (string.units(vm), 0);
    while let Some(unit) = unit_at(units, index) {
        let escaped = if unit == b'%'.into() && unit_at(units, index + 1) == Some(b'u'.into()) {
            read_hex(units, index + 2, 4).map(|code| (code, "%u0000".len()))
        } else {
            escaped_byte(units, index).map(|byte| (byte.into(), "%00".len()))
        };
        let (code, width) = escaped.unwrap_or((unit.into(), 1));
        result.push_code_point(vm, code)?;
        index += width;
    }
    result.finish(vm)
}
