//! Number operations. The runtime, the constant folder and compiled code all use these, so that
//! they agree bit for bit.

/// The value as an int32, if it is exactly one. -0 is not.
#[inline]
pub fn as_int32(value: f64) -> Option<i32> {
    let int = value as i32;
    (f64::from(int).to_bits() == value.to_bits()).then_some(int)
}

/// The standard's ToInt32.
#[inline]
pub fn to_int32(value: f64) -> i32 {
    const TWO_TO_32: f64 = 4_294_967_296.0;
    // NaN and the infinities leave a NaN remainder, which casts to 0.
    if value.abs() < i64::MAX as f64 {
        value as i64 as i32
    } else {
        (value % TWO_TO_32) as i64 as i32
    }
}

/// The standard's ToUint8Clamp.
pub fn to_uint8_clamped(value: f64) -> u8 {
    value.round_ties_even() as u8
}

/// The `%` operator.
pub fn remainder(dividend: f64, divisor: f64) -> f64 {
    let (whole_dividend, whole_divisor) = (dividend as u64, divisor as u64);
    let in_range = dividend > 0.0 && dividend < i64::MAX as f64 && divisor < i64::MAX as f64;
    if in_range
        && whole_divisor > 0
        && whole_dividend as f64 == dividend
        && whole_divisor as f64 == divisor
    {
        // Many times faster than the general routine.
        return (whole_dividend % whole_divisor) as f64;
    }
    dividend % divisor
}

/// `Math.pow` and `**`. The exponents that the optimizer reduces are computed here as it does them.
pub fn pow(base: f64, exponent: f64) -> f64 {
    let root = || if base == f64::NEG_INFINITY { f64::INFINITY } else { (base + 0.0).sqrt() };
    if exponent == 2.0 {
        base * base
    } else if exponent == 0.5 {
        root()
    } else if exponent == -0.5 {
        1.0 / root()
    } else if exponent.is_nan() || (base.abs() == 1.0 && exponent.is_infinite()) {
        f64::NAN
    } else {
        integer_power(base, exponent).unwrap_or_else(|| base.powf(exponent))
    }
}

/// A power of integers that fits in 128 bits, rounded once. The system's `pow` may round a tie the
/// wrong way, and then `10 ** 23` is not `1e23`.
fn integer_power(base: f64, exponent: f64) -> Option<f64> {
    let (base, exponent) = (as_int32(base)?, u32::try_from(as_int32(exponent)?).ok()?);
    i128::from(base).checked_pow(exponent).map(|power| power as f64)
}

/// `Math.hypot` of finite numbers. The root is taken once, so a whole result comes out whole.
pub fn hypot(terms: &[f64]) -> f64 {
    let largest = terms.iter().fold(0.0, |largest, term| term.abs().max(largest));
    match *terms {
        [x, y] => libm::hypot(x, y),
        _ if largest == 0.0 => 0.0,
        _ => {
            // Scaling by a power of two is exact, and keeps the squares in range.
            let scale = libm::ilogb(largest);
            let scaled = terms.iter().map(|&term| libm::scalbn(term, -scale));
            // Kahan's summation, so that many small terms are not lost beside a large one.
            let (sum, _) = scaled.fold((0.0, 0.0), |(sum, lost): (f64, f64), term| {
                let addend = term * term - lost;
                (sum + addend, (sum + addend - sum) - addend)
            });
            libm::scalbn(sum.sqrt(), scale)
        }
    }
}

/// Whether [`pow`] gives a result that the standard fixes, or that needs no rounding.
pub fn pow_is_exact(base: f64, exponent: f64) -> bool {
    let result = pow(base, exponent);
    let is_product =
        |a: f64, b: f64, product: f64| product.is_normal() && a.mul_add(b, -product) == 0.0;
    if result.is_nan() || !base.is_finite() || !exponent.is_finite() {
        return true;
    }
    if base == 0.0 || base.abs() == 1.0 || exponent == 0.0 || exponent == 1.0 {
        return true;
    }
    let magnitude = pow(base, exponent.abs());
    let magnitude_is_exact = if exponent.abs() == 0.5 {
        is_product(magnitude, magnitude, base)
    } else {
        // A longer chain of factors than this leaves the normal range, or is rounded.
        let factors = exponent.abs();
        let multiply =
            |power: f64, _| is_product(power, base, power * base).then_some(power * base);
        factors.fract() == 0.0
            && factors <= 1023.0
            && (0..factors as u32).try_fold(1.0, multiply).is_some()
    };
    magnitude_is_exact && (exponent > 0.0 || is_product(result, magnitude, 1.0))
}

pub fn min(a: f64, b: f64) -> f64 {
    if a.is_nan() || b.is_nan() { f64::NAN } else { std::cmp::min_by(a, b, f64::total_cmp) }
}

pub fn max(a: f64, b: f64) -> f64 {
    if a.is_nan() || b.is_nan() { f64::NAN } else { std::cmp::max_by(a, b, f64::total_cmp) }
}

/// The standard's SameValue, on numbers.
pub fn same_value(a: f64, b: f64) -> bool {
    a.to_bits() == b.to_bits() || (a.is_nan() && b.is_nan())
}

macro_rules! math_functions {
    ($($variant:ident $name:literal $function:expr,)*) => {
        /// A `Math` function of one argument.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(u8)]
        pub enum MathFunction {
            $($variant,)*
        }

        impl MathFunction {
            pub const ALL: &[MathFunction] = &[$(MathFunction::$variant,)*];

            pub const fn name(self) -> &'static str {
                match self {
                    $(MathFunction::$variant => $name,)*
                }
            }

            pub fn apply(self, x: f64) -> f64 {
                match self {
                    $(MathFunction::$variant => $function(x),)*
                }
            }
        }
    };
}

math_functions! {
    Abs "abs" f64::abs,
    Ceil "ceil" f64::ceil,
    Clz32 "clz32" |x| f64::from(to_int32(x).leading_zeros()),
    Floor "floor" f64::floor,
    Fround "fround" |x| f64::from(x as f32),
    Round "round" round,
    Sign "sign" |x: f64| if x == 0.0 { x } else { x.signum() },
    Sqrt "sqrt" f64::sqrt,
    Trunc "trunc" f64::trunc,
    Acos "acos" libm::acos,
    Acosh "acosh" libm::acosh,
    Asin "asin" libm::asin,
    Asinh "asinh" libm::asinh,
    Atan "atan" libm::atan,
    Atanh "atanh" libm::atanh,
    Cbrt "cbrt" libm::cbrt,
    Cos "cos" libm::cos,
    Cosh "cosh" libm::cosh,
    Exp "exp" exp,
    Expm1 "expm1" libm::expm1,
    Log "log" libm::log,
    Log10 "log10" libm::log10,
    Log1p "log1p" libm::log1p,
    Log2 "log2" libm::log2,
    Sin "sin" libm::sin,
    Sinh "sinh" libm::sinh,
    Tan "tan" libm::tan,
    Tanh "tanh" libm::tanh,
}

impl MathFunction {
    /// Whether the standard fixes the result for `x`, so that every engine must give it.
    pub fn is_exact_at(self, x: f64) -> bool {
        use MathFunction::*;
        let is_fixed_point = match self {
            Abs | Ceil | Clz32 | Floor | Fround | Round | Sign | Sqrt | Trunc => return true,
            Acos => x == 1.0,
            Atan => x == 0.0,
            Acosh | Log | Log10 | Log2 => x == 0.0 || x == 1.0 || x.is_infinite(),
            Atanh => x == 0.0 || x.abs() == 1.0,
            Log1p => x == 0.0 || x == -1.0 || x.is_infinite(),
            _ => x == 0.0 || x.is_infinite(),
        };
        is_fixed_point || self.apply(x).is_nan()
    }
}

/// The library's result for 1 is a bit too large, and programs expect `Math.E`.
fn exp(x: f64) -> f64 {
    if x == 1.0 { std::f64::consts::E } else { libm::exp(x) }
}

/// Adding a half and flooring would be wrong just under 0.5, and would lose -0.
fn round(x: f64) -> f64 {
    let up = x.ceil();
    if up - 0.5 > x { up - 1.0 } else { up }
}

/// The standard's Number::toString in radix 10.
pub fn to_string(value: f64) -> String {
    ryu_js::Buffer::new().format(value).to_owned()
}

/// The first and the last code unit of each range of white space and line ends.
pub const WHITE_SPACE: [(u16, u16); 10] = [
    (0x09, 0x0D),
    (0x20, 0x20),
    (0xA0, 0xA0),
    (0x1680, 0x1680),
    (0x2000, 0x200A),
    (0x2028, 0x2029),
    (0x202F, 0x202F),
    (0x205F, 0x205F),
    (0x3000, 0x3000),
    (0xFEFF, 0xFEFF),
];

#[inline]
pub fn is_white_space(unit: u16) -> bool {
    WHITE_SPACE.iter().find(|range| unit <= range.1).is_some_and(|range| range.0 <= unit)
}

/// The standard's StringToNumber.
pub fn from_string(text: &str) -> f64 {
    let text = text.trim_matches(|c| u16::try_from(u32::from(c)).is_ok_and(is_white_space));
    match text.split_at_checked(2) {
        _ if text.is_empty() => 0.0,
        Some(("0x" | "0X", digits)) => from_binary_digits(digits, 4),
        Some(("0o" | "0O", digits)) => from_binary_digits(digits, 3),
        Some(("0b" | "0B", digits)) => from_binary_digits(digits, 1),
        _ => {
            // Rust also parses "inf" and "nan", in any case.
            let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
            let is_literal = unsigned == "Infinity" || !unsigned.starts_with(char::is_alphabetic);
            text.parse().ok().filter(|_| is_literal).unwrap_or(f64::NAN)
        }
    }
}

/// Reads digits of `bits` bits each, rounding once. Gives NaN if there is none, or a wrong one.
pub fn from_binary_digits(digits: &str, bits: u32) -> f64 {
    let (mut leading, mut dropped_bits) = (0u64, 0i32);
    for digit in digits.chars().map(|c| c.to_digit(1 << bits)) {
        let Some(digit) = digit else { return f64::NAN };
        if leading.leading_zeros() >= bits {
            leading = leading << bits | u64::from(digit);
        } else {
            // The lowest bit is far below the rounding position, and only has to break ties.
            leading |= u64::from(digit != 0);
            dropped_bits = dropped_bits.saturating_add(bits as i32);
        }
    }
    if digits.is_empty() { f64::NAN } else { leading as f64 * 2f64.powi(dropped_bits) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn to_int32_wraps() {
        for (value, expected) in
            [(-1.9, -1), (2147483648.0, i32::MIN), (1e20, 1661992960), (f64::NAN, 0)]
        {
            assert_eq!(to_int32(value), expected, "{value}");
        }
    }

    #[test]
    fn round_keeps_its_edges() {
        let cases =
            [(0.49999999999999994, 0.0), (-0.2, -0.0), (-0.5, -0.0), (2.5, 3.0), (-2.5, -2.0)];
        for (value, expected) in cases {
            assert!(same_value(round(value), expected), "{value}");
        }
    }

    #[test]
    fn only_rounded_powers_are_inexact() {
        for (base, exponent) in [(2.0, 3.0), (2.0, -10.0), (9.0, 0.5), (-1.0, 0.3), (1.5, 2.0)] {
            assert!(pow_is_exact(base, exponent), "{base} ** {exponent}");
        }
        for (base, exponent) in [(3.0, -1.0), (2.0, 0.5), (0.1, 2.0), (10.0, 30.0), (2.0, 1.3)] {
            assert!(!pow_is_exact(base, exponent), "{base} ** {exponent}");
        }
    }

    #[test]
    fn strings_parse_as_the_standard_says() {
        let nan = f64::NAN;
        let cases =
            [(" 12\n", 12.0), ("", 0.0), ("0x1f", 31.0), ("-0", -0.0), ("1e", nan), ("inf", nan)];
        for (text, expected) in
            cases.into_iter().chain([("-Infinity", f64::NEG_INFINITY), ("0x", nan)])
        {
            assert!(same_value(from_string(text), expected), "{text:?}");
        }
    }
}
