//! Writing text as the source of a regular expression.

use birdstrike_base::number::is_white_space;
use birdstrike_runtime::{Call, JsResult, JsString, Value, Vm};

use crate::text::{Builder, characters};

/// `RegExp.escape`.
pub fn escape(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let text =
        call.argument(0).as_string().ok_or_else(|| vm.not_a(call.argument(0), "a string"))?;
    let mut escaped = Builder::new();
    for (index, next) in characters(text.units(vm)).enumerate() {
        let code = next.map_or_else(u32::from, u32::from);
        let by_number = || match code {
            ..=0xFF => format!("\\x{code:02x}"),
            _ => format!("\\u{code:04x}"),
        };
        let escape = match next {
            Ok(first) if index == 0 && first.is_ascii_alphanumeric() => by_number(),
            Ok(syntax) if "^$\\.*+?()[]{}|/".contains(syntax) => format!("\\{syntax}"),
            Ok('\t'..='\r') => format!("\\{}", char::from(b"tnvfr"[code as usize - 9])),
            Ok(punctuator) if ",-=<>#&!%:;@~'`\"".contains(punctuator) => by_number(),
            Ok(_) if !u16::try_from(code).is_ok_and(is_white_space) => {
                escaped.push_code_point(vm, code)?;
                continue;
            }
            _ => by_number(),
        };
        escaped.push_ascii(vm, &escape)?;
    }
    escaped.finish(vm)
}

/// The standard's EscapeRegExpPattern: the source as it could stand between slashes.
pub fn as_literal(vm: &mut Vm, source: JsString) -> JsResult<Value> {
    let mut literal = Builder::new();
    if source.is_empty() {
        literal.push_ascii(vm, "(?:)")?;
    }
    let (mut is_escaped, mut is_in_class) = (false, false);
    for unit in source.units(vm).iter() {
        let character = char::from_u32(unit.into());
        let escape = match character {
            Some('\n') => Some("n"),
            Some('\r') => Some("r"),
            Some('\u{2028}') => Some("u2028"),
            Some('\u{2029}') => Some("u2029"),
            Some('/') if !is_in_class => Some("/"),
            _ => None,
        };
        if let Some(escape) = escape {
            literal.push_ascii(vm, if is_escaped { "" } else { "\\" })?;
            literal.push_ascii(vm, escape)?;
        } else {
            literal.push_code_point(vm, unit.into())?;
        }
        if !is_escaped && matches!(character, Some('[' | ']')) {
            is_in_class = character == Some('[');
        }
        is_escaped = !is_escaped && character == Some('\\');
    }
    literal.finish(vm)
}
