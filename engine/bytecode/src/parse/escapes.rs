//! The value of a string, a template or a name, from text that the parser has found valid.

use std::iter::Peekable;

const BACKSLASH: u16 = b'\\' as u16;
const CR: u16 = b'\r' as u16;
const LF: u16 = b'\n' as u16;

pub(super) fn unescape(text: &[u16]) -> Vec<u16> {
    let mut value = Vec::with_capacity(text.len());
    let mut units = text.iter().copied().peekable();
    while let Some(unit) = units.next() {
        match unit {
            BACKSLASH => push_escape(&mut units, &mut value),
            CR => {
                units.next_if_eq(&LF);
                value.push(LF);
            }
            _ => value.push(unit),
        }
    }
    value
}

fn push_escape(units: &mut Peekable<impl Iterator<Item = u16>>, value: &mut Vec<u16>) {
    let Some(unit) = units.next() else { return };
    let first = u32::from(unit);
    let code_point = match char::from_u32(first) {
        Some('\r') => {
            units.next_if_eq(&LF);
            return;
        }
        Some('\n' | '\u{2028}' | '\u{2029}') => return,
        Some('b') => 0x08,
        Some('t') => 0x09,
        Some('n') => 0x0A,
        Some('v') => 0x0B,
        Some('f') => 0x0C,
        Some('r') => 0x0D,
        Some('0'..='3') => append_digits(first - u32::from('0'), units, 8, 2),
        Some('4'..='7') => append_digits(first - u32::from('0'), units, 8, 1),
        Some('x') => append_digits(0, units, 16, 2),
        Some('u') if units.next_if_eq(&b'{'.into()).is_some() => {
            let code_point = append_digits(0, units, 16, usize::MAX);
            units.next();
            code_point
        }
        Some('u') => append_digits(0, units, 16, 4),
        _ => first,
    };
    match char::from_u32(code_point) {
        Some(character) => value.extend_from_slice(character.encode_utf16(&mut [0; 2])),
        None => value.push(code_point as u16),
    }
}

/// Reads up to `count` more digits of a number.
fn append_digits(
    mut number: u32,
    units: &mut Peekable<impl Iterator<Item = u16>>,
    radix: u32,
    count: usize,
) -> u32 {
    for _ in 0..count {
        let digit = units.peek().and_then(|&unit| char::from_u32(unit.into())?.to_digit(radix));
        let Some(digit) = digit else { break };
        number = number * radix + digit;
        units.next();
    }
    number
}
