//! The methods that cut, extend or convert a string.

use birdstrike_base::number::is_white_space;
use birdstrike_base::touch::TouchKind;
use birdstrike_runtime::{Call, JsResult, JsString, Units, Value, Vm};
use icu_normalizer::{ComposingNormalizer, DecomposingNormalizer};
use smallvec::SmallVec;

use super::{position, this_string};
use crate::operations::{optional, relative_range, relative_start};
use crate::text::{Builder, characters};

pub fn concat(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let mut result = this_string(vm, call)?;
    for &part in call.arguments {
        let part = vm.to_string(part)?;
        result = vm.concat(result, part)?;
    }
    Ok(result.into())
}

pub fn slice(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let string = this_string(vm, call)?;
    let range = relative_range(vm, call, 0, string.len().into())?;
    Ok(vm.substring(string, range.start as u32, range.end as u32).into())
}

pub fn substring(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let string = this_string(vm, call)?;
    let start = position(vm, call.argument(0), string, 0)?;
    let end = position(vm, call.argument(1), string, string.len())?;
    Ok(vm.substring(string, start.min(end), start.max(end)).into())
}

pub fn substr(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let string = this_string(vm, call)?;
    let start = relative_start(vm, call.argument(0), string.len().into())? as u32;
    let length = position(vm, call.argument(1), string, string.len())?;
    Ok(vm.substring(string, start, string.len().min(start + length)).into())
}

pub fn trim<const START: bool, const END: bool>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let string = this_string(vm, call)?;
    let units = string.units(vm).iter();
    let start = units.clone().take_while(|&unit| START && is_white_space(unit)).count() as u32;
    let trailing = units.rev().take_while(|&unit| END && is_white_space(unit)).count() as u32;
    Ok(vm.substring(string, start, start.max(string.len() - trailing)).into())
}

/// The first `length` units of endless repetitions of a string that is not empty.
fn cycle(vm: &mut Vm, string: JsString, length: usize) -> JsResult<JsString> {
    fn repeat_to<T: Copy>(units: &[T], length: usize) -> Vec<T> {
        let mut units = units.repeat(length.div_ceil(units.len()));
        units.truncate(length);
        units
    }
    vm.check_string_length(length)?;
    match string.units(vm) {
        Units::Latin1(units) => vm.string_from_units(Units::Latin1(&repeat_to(units, length))),
        Units::Utf16(units) => vm.string_from_units(Units::Utf16(&repeat_to(units, length))),
    }
}

pub fn repeat(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (string, count) = (this_string(vm, call)?, vm.to_integer(call.argument(0))?);
    if count < 0.0 || count.is_infinite() {
        return Err(vm.range_error("Invalid count"));
    }
    let length = (count * f64::from(string.len())) as usize;
    Ok(if string.is_empty() { string } else { cycle(vm, string, length)? }.into())
}

/// The string, and the padding that it needs.
fn string_and_padding(vm: &mut Vm, call: Call) -> JsResult<(JsString, JsString)> {
    let string = this_string(vm, call)?;
    let length = vm.to_length(call.argument(0))?;
    let missing = length.saturating_sub(string.len().into());
    let filler = match optional(call, 1) {
        Some(filler) if missing > 0 => vm.to_string(filler)?,
        _ => vm.unit_string(b' '.into()),
    };
    Ok((string, if filler.is_empty() { filler } else { cycle(vm, filler, missing as usize)? }))
}

pub fn pad_start(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (string, padding) = string_and_padding(vm, call)?;
    vm.concat(padding, string).map(Value::from)
}

pub fn pad_end(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (string, padding) = string_and_padding(vm, call)?;
    vm.concat(string, padding).map(Value::from)
}

/// A conversion of any text, and a faster one of ASCII.
pub type CaseConversion = (fn(&str) -> String, fn(&mut [u8]));

pub const LOWER_CASE: CaseConversion = (str::to_lowercase, <[u8]>::make_ascii_lowercase);
pub const UPPER_CASE: CaseConversion = (str::to_uppercase, <[u8]>::make_ascii_uppercase);

#[inline]
pub fn change_case(vm: &mut Vm, call: Call, (any, ascii): CaseConversion) -> JsResult<Value> {
    let string = this_string(vm, call)?;
    match string.units(vm) {
        Units::Latin1(bytes) if bytes.is_ascii() => {
            let mut changed = SmallVec::<[u8; 64]>::from_slice(bytes);
            ascii(&mut changed);
            let changed = Units::Latin1(&changed);
            Ok(if changed == Units::Latin1(bytes) {
                string
            } else {
                vm.string_from_units(changed)?
            }
            .into())
        }
        _ => convert_text(vm, string, any)?.finish(vm),
    }
}

pub fn change_locale_case(vm: &mut Vm, call: Call, conversion: CaseConversion) -> JsResult<Value> {
    vm.touch(TouchKind::Locale);
    change_case(vm, call, conversion)
}

pub fn normalize(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let string = this_string(vm, call)?;
    let form = optional(call, 0).map(|form| vm.to_string(form)).transpose()?;
    let convert: fn(&str) -> String = match form.map(|form| form.to_text(vm)).as_deref() {
        None | Some("NFC") => compose,
        Some("NFD") => |text| DecomposingNormalizer::new_nfd().normalize(text).into_owned(),
        Some("NFKC") => |text| ComposingNormalizer::new_nfkc().normalize(text).into_owned(),
        Some("NFKD") => |text| DecomposingNormalizer::new_nfkd().normalize(text).into_owned(),
        _ => return Err(vm.range_error("The form must be NFC, NFD, NFKC or NFKD")),
    };
    convert_text(vm, string, convert)?.finish(vm)
}

/// Normalization form C.
pub(super) fn compose(text: &str) -> String {
    ComposingNormalizer::new_nfc().normalize(text).into_owned()
}

/// Lone surrogates stay as they are, and the runs of text between them are converted.
pub(super) fn convert_text(
    vm: &mut Vm,
    string: JsString,
    convert: fn(&str) -> String,
) -> JsResult<Builder> {
    let mut result = Builder::new();
    let mut characters = characters(string.units(vm));
    loop {
        let mut surrogate = None;
        let run: String = characters
            .by_ref()
            .map_while(|next| next.map_err(|unit| surrogate = Some(unit)).ok())
            .collect();
        let converted: Vec<_> = convert(&run).encode_utf16().chain(surrogate).collect();
        result.push_units(vm, Units::Utf16(&converted))?;
        if surrogate.is_none() {
            return Ok(result);
        }
    }
}
