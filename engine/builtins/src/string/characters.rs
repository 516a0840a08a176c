//! The methods that deal in single code units and code points.

use birdstrike_regexp::join_surrogates;
use birdstrike_runtime::{Call, JsResult, JsString, Units, Value, Vm};
use smallvec::SmallVec;

use super::this_string;
use crate::operations::relative_element;
use crate::text::{Builder, characters, unit_at};

pub fn from_char_code(vm: &mut Vm, call: Call) -> JsResult<Value> {
    if let [code] = *call.arguments {
        let unit = vm.to_int32(code)? as u16;
        return Ok(vm.unit_string(unit).into());
    }
    let mut text = Builder::new();
    for &code in call.arguments {
        let unit = vm.to_int32(code)? as u16;
        text.push_code_point(vm, unit.into())?;
    }
    text.finish(vm)
}

pub fn from_code_point(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let mut units = SmallVec::<[u16; 8]>::new();
    for &code in call.arguments {
        let number = vm.to_number(code)?;
        match (number as u32, f64::from(number as u32) == number) {
            (unit @ ..=0xFFFF, true) => units.push(unit as u16),
            (code, true) if let Some(character) = char::from_u32(code) => {
                let mut pair = [0; 2];
                character.encode_utf16(&mut pair);
                units.extend(pair);
            }
            _ => return Err(vm.range_error("Invalid code point")),
        }
    }
    vm.string_from_units(Units::Utf16(&units)).map(Value::from)
}

/// The string, and the index in the first argument unless it is out of bounds.
#[inline]
fn string_and_index(vm: &mut Vm, call: Call) -> JsResult<(JsString, Option<u32>)> {
    let (string, index) = (this_string(vm, call)?, vm.to_integer(call.argument(0))?);
    Ok((string, (0.0..f64::from(string.len())).contains(&index).then_some(index as u32)))
}

pub fn at(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (string, index) = (this_string(vm, call)?, vm.to_integer(call.argument(0))?);
    let index = relative_element(index, string.len().into()).map(|index| index as u32);
    Ok(index.map_or(Value::UNDEFINED, |index| vm.substring(string, index, index + 1).into()))
}

pub fn char_at(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (string, index) = string_and_index(vm, call)?;
    let (start, end) = index.map_or((0, 0), |index| (index, index + 1));
    Ok(vm.substring(string, start, end).into())
}

pub fn char_code_at(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (string, index) = string_and_index(vm, call)?;
    Ok(index
        .map_or(f64::NAN.into(), |index| Value::int(string.units(vm).at(index as usize).into())))
}

pub fn code_point_at(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (string, index) = string_and_index(vm, call)?;
    let units = string.units(vm);
    let Some(index) = index.map(|index| index as usize) else { return Ok(Value::UNDEFINED) };
    let first = u32::from(units.at(index));
    let pair = unit_at(units, index + 1).and_then(|second| join_surrogates(first, second.into()));
    Ok(pair.unwrap_or(first).into())
}

pub fn is_well_formed(vm: &mut Vm, call: Call) -> JsResult<Value> {
    Ok(characters(this_string(vm, call)?.units(vm)).all(|character| character.is_ok()).into())
}

pub fn to_well_formed(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let text = this_string(vm, call)?.to_text(vm);
    Ok(vm.string(&text).into())
}
