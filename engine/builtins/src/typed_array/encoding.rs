//! A `Uint8Array` to and from base64 and hexadecimal text.
//!
//! The standard says how much is read and written before an error or a full target, which no
//! library's decoder tells.

use birdstrike_base::layout::{Class, ElementKind};
use birdstrike_runtime::{Call, ErrorKind, JsResult, JsString, Object, Units, Value, Vm};

use super::create::of_kind;
use crate::operations::{get_named, index_value, new_record, of_class, require_object};

const BASE64: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const BASE64_URL: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

/// What to do with a last chunk of base64 that has fewer than four digits.
#[derive(Clone, Copy, PartialEq, Eq)]
enum LastChunk {
    Loose,
    Strict,
    StopBeforePartial,
}

#[derive(Default)]
struct Decoded {
    bytes: Vec<u8>,
    /// How many code units the bytes stand for.
    read: usize,
}

/// Text that is not well formed. What came before it has been decoded.
struct Malformed;

/// Decodes until there are as many bytes as the limit allows.
type Decoder<'a> = &'a dyn Fn(Units<'_>, usize, &mut Decoded) -> Result<(), Malformed>;

fn decode_hex(text: Units<'_>, limit: usize, out: &mut Decoded) -> Result<(), Malformed> {
    if !text.len().is_multiple_of(2) {
        return Err(Malformed);
    }
    let digit =
        |at| char::from_u32(text.at(at).into()).and_then(|c| c.to_digit(16)).ok_or(Malformed);
    while out.read < text.len() && out.bytes.len() < limit {
        out.bytes.push((digit(out.read)? << 4 | digit(out.read + 1)?) as u8);
        out.read += 2;
    }
    Ok(())
}

#[derive(Clone, Copy)]
struct Base64 {
    alphabet: &'static [u8; 64],
    last_chunk: LastChunk,
}

impl Base64 {
    fn from_options(vm: &mut Vm, options: Value) -> JsResult<Base64> {
        let handlings = [
            ("loose", LastChunk::Loose),
            ("strict", LastChunk::Strict),
            ("stop-before-partial", LastChunk::StopBeforePartial),
        ];
        Ok(Base64 {
            alphabet: alphabet(vm, options)?,
            last_chunk: choice(vm, options, "lastChunkHandling", &handlings)?,
        })
    }

    /// The standard's FromBase64.
    fn decode(self, text: Units<'_>, limit: usize, out: &mut Decoded) -> Result<(), Malformed> {
        if limit == 0 {
            return Ok(());
        }
        let is_space = |unit| u8::try_from(unit).is_ok_and(|byte| byte.is_ascii_whitespace());
        let mut units = (1..).zip(text.iter()).filter(|&(_, unit)| !is_space(unit));
        let (mut chunk, mut digits, mut padding) = (0u32, 0, 0);
        while let Some((end, unit)) = units.next() {
            if unit == b'='.into() {
                padding = 1;
                for (_, unit) in units {
                    padding += (unit == b'='.into()).then_some(1).ok_or(Malformed)?;
                }
                if digits < 2 || digits + padding > 4 {
                    return Err(Malformed);
                }
                break;
            }
            let digit =
                self.alphabet.iter().position(|&digit| unit == digit.into()).ok_or(Malformed)?;
            if digits >= 2 && digits > limit - out.bytes.len() {
                return Ok(());
            }
            (chunk, digits) = (chunk << 6 | digit as u32, digits + 1);
            if digits == 4 {
                out.bytes.extend(&chunk.to_be_bytes()[1..]);
                (chunk, digits, out.read) = (0, 0, end);
                if out.bytes.len() == limit {
                    return Ok(());
                }
            }
        }
        if digits > 0 {
            let bytes = (chunk << (6 * (4 - digits))).to_be_bytes();
            let is_valid = match (self.last_chunk, digits + padding == 4) {
                (LastChunk::StopBeforePartial, false) => return Ok(()),
                (LastChunk::Loose, false) => padding == 0 && digits > 1,
                (LastChunk::Strict, is_padded) => is_padded && bytes[digits] == 0,
                (_, true) => true,
            };
            if !is_valid {
                return Err(Malformed);
            }
            out.bytes.extend(&bytes[1..digits]);
        }
        out.read = text.len();
        Ok(())
    }
}

fn option(vm: &mut Vm, options: Value, name: &'static str) -> JsResult<Value> {
    if options.is_undefined() {
        return Ok(Value::UNDEFINED);
    }
    require_object(vm, options)?;
    get_named(vm, options, name)
}

/// An option that is one of some strings, of which the first is the default.
fn choice<T: Copy>(
    vm: &mut Vm,
    options: Value,
    name: &'static str,
    choices: &[(&str, T)],
) -> JsResult<T> {
    let value = option(vm, options, name)?;
    let text = value.as_string().map(|string| string.to_text(vm));
    let chosen =
        choices.iter().find(|choice| value.is_undefined() || text.as_deref() == Some(choice.0));
    chosen.map(|choice| choice.1).ok_or_else(|| vm.not_a(value, &format!("a valid {name}")))
}

fn alphabet(vm: &mut Vm, options: Value) -> JsResult<&'static [u8; 64]> {
    choice(vm, options, "alphabet", &[("base64", BASE64), ("base64url", BASE64_URL)])
}

fn this_bytes(vm: &mut Vm, call: Call) -> JsResult<Object> {
    let array = of_class(call.this, Class::TypedArray)
        .filter(|array| array.element_kind() == ElementKind::Uint8);
    array.ok_or_else(|| vm.not_a(call.this, "a Uint8Array"))
}

fn text_argument(vm: &mut Vm, call: Call) -> JsResult<JsString> {
    call.argument(0).as_string().ok_or_else(|| vm.not_a(call.argument(0), "a string"))
}

fn malformed(vm: &mut Vm) -> birdstrike_runtime::Throw {
    vm.throw_error(ErrorKind::Syntax, "The text is not in the expected encoding")
}

fn write(array: Object, bytes: &[u8]) {
    array.typed_bytes().iter().zip(bytes).for_each(|(cell, &byte)| cell.set(byte));
}

fn decode_to_new(vm: &mut Vm, text: JsString, decode: Decoder) -> JsResult<Value> {
    let mut decoded = Decoded::default();
    decode(text.units(vm), usize::MAX, &mut decoded).map_err(|Malformed| malformed(vm))?;
    let array = of_kind(vm, ElementKind::Uint8, decoded.bytes.len() as u64)?.object;
    write(array, &decoded.bytes);
    Ok(array.into())
}

fn decode_into(vm: &mut Vm, array: Object, text: JsString, decode: Decoder) -> JsResult<Value> {
    let (limit, mut decoded) = (vm.require_in_bounds(array)?.byte_length, Decoded::default());
    let outcome = decode(text.units(vm), limit as usize, &mut decoded);
    write(array, &decoded.bytes);
    outcome.map_err(|Malformed| malformed(vm))?;
    let [read, written] =
        [decoded.read, decoded.bytes.len()].map(|count| index_value(count as u64));
    Ok(new_record(vm, [("read", read), ("written", written)]))
}

pub fn from_base64(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (text, base64) = (text_argument(vm, call)?, Base64::from_options(vm, call.argument(1))?);
    decode_to_new(vm, text, &|text, limit, out| base64.decode(text, limit, out))
}

pub fn from_hex(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let text = text_argument(vm, call)?;
    decode_to_new(vm, text, &decode_hex)
}

pub fn set_from_base64(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (array, text) = (this_bytes(vm, call)?, text_argument(vm, call)?);
    let base64 = Base64::from_options(vm, call.argument(1))?;
    decode_into(vm, array, text, &|text, limit, out| base64.decode(text, limit, out))
}

pub fn set_from_hex(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (array, text) = (this_bytes(vm, call)?, text_argument(vm, call)?);
    decode_into(vm, array, text, &decode_hex)
}

pub fn to_base64(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (array, alphabet) = (this_bytes(vm, call)?, alphabet(vm, call.argument(0))?);
    let omits_padding = option(vm, call.argument(0), "omitPadding")?.is_truthy();
    let length = vm.require_in_bounds(array)?.byte_length as usize;
    vm.check_string_length(length.div_ceil(3) * 4)?;
    let mut text = Vec::new();
    for chunk in array.typed_bytes().chunks(3) {
        let bits = (0..3).fold(0, |bits, at| {
            bits << 8 | chunk.get(at).map_or(0, |byte| usize::from(byte.get()))
        });
        text.extend((0..=chunk.len()).map(|digit| alphabet[bits >> (18 - 6 * digit) & 63]));
    }
    if !omits_padding {
        text.resize(text.len().next_multiple_of(4), b'=');
    }
    vm.string_from_units(Units::Latin1(&text)).map(Value::from)
}

pub fn to_hex(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let array = this_bytes(vm, call)?;
    let length = vm.require_in_bounds(array)?.byte_length as usize;
    vm.check_string_length(length * 2)?;
    let nibbles = array.typed_bytes().iter().flat_map(|byte| [byte.get() >> 4, byte.get() & 15]);
    let text: Vec<_> = nibbles.map(|nibble| b"0123456789abcdef"[usize::from(nibble)]).collect();
    vm.string_from_units(Units::Latin1(&text)).map(Value::from)
}
