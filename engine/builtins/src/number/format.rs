//! Formats for finite numbers that are not negative.
//!
//! Rust rounds a tie to even, and the standard rounds it up, so these round the exact digits.

use crate::operations::MAX_SAFE_INTEGER;

/// No double has more significant decimal digits.
const MAX_EXACT_DIGITS: usize = 767;

/// Significant digits, and the power of ten of the first.
struct Decimal {
    digits: Vec<u8>,
    exponent: i32,
}

impl Decimal {
    fn parse(scientific: &str) -> Decimal {
        let (mantissa, exponent) = scientific.split_once('e').expect("the format has an exponent");
        let digits = mantissa.bytes().filter(u8::is_ascii_digit).collect();
        Decimal { digits, exponent: exponent.parse().expect("the exponent is an integer") }
    }

    fn exact(x: f64) -> Decimal {
        Decimal::parse(&format!("{x:.MAX_EXACT_DIGITS$e}"))
    }

    /// Keeps `count` digits, or none if that is negative. A carry out of them adds one in front.
    fn round(mut self, count: i32) -> Decimal {
        let rounds_up = usize::try_from(count).is_ok_and(|count| self.digits[count] >= b'5');
        self.digits.truncate(count.max(0) as usize);
        if rounds_up {
            let last_below_nine = self.digits.iter().rposition(|&digit| digit != b'9');
            self.digits[last_below_nine.map_or(0, |index| index + 1)..].fill(b'0');
            if let Some(index) = last_below_nine {
                self.digits[index] += 1;
            } else {
                self.digits.insert(0, b'1');
                self.exponent += 1;
            }
        }
        self
    }

    /// The digits from one power of ten down to another, with zeros where there are none.
    fn between(&self, high: i32, low: i32) -> impl Iterator<Item = char> {
        let digit =
            |power: i32| self.digits.get(usize::try_from(self.exponent - power).ok()?).copied();
        (low..=high).rev().map(move |power| digit(power).unwrap_or(b'0').into())
    }

    /// The digits with a point after the one at the power `unit`, and `places` more behind it.
    fn with_point(&self, unit: i32, places: usize) -> String {
        let whole = self.between(self.exponent.max(unit), unit);
        whole
            .chain((places > 0).then_some('.'))
            .chain(self.between(unit - 1, unit - places as i32))
            .collect()
    }

    fn scientific(&self, places: usize) -> String {
        format!("{}e{:+}", self.with_point(self.exponent, places), self.exponent)
    }
}

pub fn fixed(x: f64, places: usize) -> String {
    // A tie has just one more decimal place, and so just as many binary places.
    if libm::scalbn(x, places as i32).fract() != 0.5 {
        return format!("{x:.places$}");
    }
    // A number with more than 21 digits before its point has another format.
    let exact = Decimal::parse(&format!("{x:.*e}", places + 22));
    let count = exact.exponent + 1 + places as i32;
    exact.round(count).with_point(0, places)
}

/// Without `places`, takes as many as tell the number from its neighbours.
pub fn exponential(x: f64, places: Option<usize>) -> String {
    match places {
        Some(places) => Decimal::exact(x).round(places as i32 + 1).scientific(places),
        None => {
            let shortest = Decimal::parse(&format!("{x:e}"));
            shortest.scientific(shortest.digits.len() - 1)
        }
    }
}

pub fn precision(x: f64, precision: usize) -> String {
    let rounded = Decimal::exact(x).round(precision as i32);
    match usize::try_from(precision as i32 - 1 - rounded.exponent) {
        Ok(places) if rounded.exponent >= -6 => rounded.with_point(0, places),
        _ => rounded.scientific(precision - 1),
    }
}

/// Exact for safe integers, and for any number if the radix is a power of two.
pub fn in_radix(x: f64, radix: u32) -> String {
    let base = f64::from(radix);
    let (mut whole, mut fraction) = (x.trunc(), x.fract());
    let mut places = Vec::new();
    // Half the distance to the next double: a smaller rest tells nothing more about `x`.
    let mut tolerance = (x.next_up() - x) / 2.0;
    while fraction > 0.0 && fraction >= tolerance {
        (fraction, tolerance) = (fraction * base, tolerance * base);
        places.push(fraction as u32);
        fraction = fraction.fract();
        if fraction > 0.5 && fraction + tolerance > 1.0 {
            while places.pop_if(|digit| *digit + 1 == radix).is_some() {}
            match places.last_mut() {
                Some(digit) => *digit += 1,
                None => whole += 1.0,
            }
            break;
        }
    }
    let mut digits = Vec::new();
    while whole > MAX_SAFE_INTEGER as f64 {
        // Digits below the precision of a double are zero.
        let is_significant = whole / base < (1u64 << 53) as f64;
        let digit = if is_significant { whole % base } else { 0.0 };
        digits.push(digit as u32);
        whole = ((whole - digit) / base).round();
    }
    let rests = std::iter::successors(Some(whole as u64), |rest| {
        Some(rest / u64::from(radix)).filter(|&it| it > 0)
    });
    digits.extend(rests.map(|rest| (rest % u64::from(radix)) as u32));
    let spell = |&digit: &u32| char::from_digit(digit, radix).expect("digits are below the radix");
    let point = (!places.is_empty()).then_some('.');
    digits.iter().rev().map(spell).chain(point).chain(places.iter().map(spell)).collect()
}
