//! `parseFloat` and `parseInt`, which read as much of a string as spells a number.

use birdstrike_base::number;
use birdstrike_base::touch::TouchKind;
use birdstrike_runtime::{Call, JsResult, JsString, Value, Vm};

use crate::operations::MAX_SAFE_INTEGER;

/// The characters after any white space, for as long as some number could hold them.
fn leading_word(vm: &mut Vm, string: JsString, radix: u32) -> String {
    let units = string.units(vm).iter().skip_while(|&unit| number::is_white_space(unit));
    let characters = units.map_while(|unit| u8::try_from(unit).ok().map(char::from));
    // Without this bound, reading each number from the rest of `1-2-3` would take quadratic time.
    let mut non_digits = 0;
    let word = characters.take_while(|&next| {
        non_digits += usize::from(!next.is_digit(radix));
        non_digits <= "-Infinity".len() && (next.is_ascii_alphanumeric() || "+-.".contains(next))
    });
    word.collect()
}

fn skip_sign(text: &str) -> &str {
    text.strip_prefix(['+', '-']).unwrap_or(text)
}

fn skip_digits(text: &str, radix: u32) -> &str {
    text.trim_start_matches(|c: char| c.is_digit(radix))
}

pub fn parse_float(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let string = vm.to_string(call.argument(0))?;
    let word = leading_word(vm, string, 10);
    let rest = skip_sign(&word).strip_prefix("Infinity").unwrap_or_else(|| {
        let rest = skip_digits(skip_sign(&word), 10);
        let rest = rest.strip_prefix('.').map_or(rest, |fraction| skip_digits(fraction, 10));
        let exponent = rest.strip_prefix(['e', 'E']).map(skip_sign);
        let exponent = exponent.filter(|digits| digits.starts_with(|c: char| c.is_ascii_digit()));
        exponent.map_or(rest, |digits| skip_digits(digits, 10))
    });
    Ok(word[..word.len() - rest.len()].parse().unwrap_or(f64::NAN).into())
}

pub fn parse_int(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (string, radix) = (vm.to_string(call.argument(0))?, vm.to_uint32(call.argument(1))?);
    if let (0 | 10, Some(integer)) = (radix, string.units(vm).as_array_index()) {
        return Ok(integer.into());
    }
    let word = leading_word(vm, string, radix.clamp(16, 36));
    let unsigned = skip_sign(&word);
    let (text, radix) = match (unsigned.split_at_checked(2), radix) {
        (Some(("0x" | "0X", rest)), 0 | 16) => (rest, 16),
        (_, 0) => (unsigned, 10),
        (_, 2..=36) => (unsigned, radix),
        _ => return Ok(f64::NAN.into()),
    };
    let digits = &text[..text.len() - skip_digits(text, radix).len()];
    let magnitude = read_integer(vm, digits, radix);
    Ok(if word.starts_with('-') { -magnitude } else { magnitude }.into())
}

fn read_integer(vm: &mut Vm, digits: &str, radix: u32) -> f64 {
    if digits.is_empty() {
        return f64::NAN;
    }
    if radix.is_power_of_two() {
        return number::from_binary_digits(digits, radix.ilog2());
    }
    let (value, is_exact) = if radix == 10 {
        // An engine may read any digit after the twentieth as zero.
        (number::from_string(digits), digits.trim_matches('0').len() <= 20)
    } else {
        let digits = digits.chars().filter_map(|c| c.to_digit(radix));
        let value = digits.fold(0.0, |value, digit| value * f64::from(radix) + f64::from(digit));
        (value, value <= MAX_SAFE_INTEGER as f64)
    };
    if !is_exact {
        vm.touch(TouchKind::InexactRadix);
    }
    value
}
