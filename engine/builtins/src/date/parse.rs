//! Reading dates: the standard's format, and the informal ones that programs commonly use.

use super::calendar::{
    self, DAY, DAY_NAMES, Fields, HOUR, MILLISECOND, MINUTE, MONTH, MONTH_NAMES, MS_PER_MINUTE,
    SECOND, YEAR,
};

const START_OF_YEAR: Fields = [0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0];

/// The text that is still to be read.
struct Cursor<'a>(&'a str);

impl<'a> Cursor<'a> {
    fn eat(&mut self, expected: char) -> bool {
        self.0.strip_prefix(expected).map(|rest| self.0 = rest).is_some()
    }

    fn take_while(&mut self, is_taken: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.0) = self.0.split_at(self.0.find(|c| !is_taken(c)).unwrap_or(self.0.len()));
        taken
    }

    fn digits(&mut self) -> &'a str {
        self.take_while(|c| c.is_ascii_digit())
    }

    fn number(&mut self) -> Option<f64> {
        self.digits().parse().ok()
    }

    /// A number of exactly `count` digits.
    fn fixed(&mut self, count: usize) -> Option<f64> {
        Some(self.digits()).filter(|digits| digits.len() == count)?.parse().ok()
    }

    fn sign(&mut self) -> Option<f64> {
        if self.eat('-') { Some(-1.0) } else { self.eat('+').then_some(1.0) }
    }
}

/// The time value, unless a field is out of its range. `offset` is the time zone's, in minutes.
fn checked_time(fields: Fields, offset: f64) -> Option<f64> {
    let is_end_of_day = fields[HOUR..] == [24.0, 0.0, 0.0, 0.0];
    let checked = if is_end_of_day { HOUR } else { fields.len() };
    let mut start = START_OF_YEAR;
    start[..checked].copy_from_slice(&fields[..checked]);
    let start = Some(calendar::join(start)).filter(|time| time.abs() < 1e16)?;
    (calendar::split(start)[..checked] == fields[..checked])
        .then(|| calendar::join(fields) - offset * MS_PER_MINUTE)
}

/// Reads exactly the standard's Date Time String Format.
pub fn iso(text: &str) -> Option<f64> {
    let (mut text, mut fields, mut offset) = (Cursor(text), START_OF_YEAR, 0.0);
    fields[YEAR] = match text.sign() {
        Some(sign) => sign * text.fixed(6).filter(|&year| year > 0.0 || sign > 0.0)?,
        None => text.fixed(4)?,
    };
    if text.eat('-') {
        fields[MONTH] = text.fixed(2)? - 1.0;
        if text.eat('-') {
            fields[DAY] = text.fixed(2)?;
        }
    }
    if text.eat('T') {
        fields[HOUR] = text.fixed(2)?;
        fields[MINUTE] = text.eat(':').then(|| text.fixed(2))??;
        if text.eat(':') {
            fields[SECOND] = text.fixed(2)?;
            if text.eat('.') {
                fields[MILLISECOND] = text.fixed(3)?;
            }
        }
        if let Some(sign) = text.sign() {
            let hours = text.fixed(2).filter(|&hours| hours < 24.0)?;
            let minutes =
                text.eat(':').then(|| text.fixed(2))?.filter(|&minutes| minutes < 60.0)?;
            offset = sign * (hours * 60.0 + minutes);
        } else {
            text.eat('Z');
        }
    }
    text.0.is_empty().then(|| checked_time(fields, offset))?
}

/// Reads what `toString` and `toUTCString` write, and the likes of `March 7, 2021 10:30 PM`,
/// `3/7/2021` and `2021-03-07 10:30:00.5+0100`.
pub fn informal(text: &str) -> Option<f64> {
    let (mut text, mut fields, mut offset) = (Cursor(text), START_OF_YEAR, 0.0);
    // Each number of the date, and whether it is too long to be anything but the year.
    let mut numbers = Vec::new();
    let (mut month, mut expects_offset) = (None, false);
    loop {
        let gap = text.take_while(|c| c.is_whitespace() || ",/.".contains(c));
        if text.0.is_empty() {
            break;
        } else if text.eat('(') {
            text.take_while(|c| c != ')');
            text.eat(')');
        } else if text.0.starts_with(char::is_alphabetic) {
            let word = text.take_while(char::is_alphabetic).to_ascii_lowercase();
            let is_named = |name: &&str| word.starts_with(&name.to_ascii_lowercase());
            match word.as_str() {
                "gmt" | "ut" | "utc" | "z" => expects_offset = true,
                "am" => fields[HOUR] %= 12.0,
                "pm" => fields[HOUR] = fields[HOUR] % 12.0 + 12.0,
                "t" => {}
                zone if let Some(hours) = american_offset(zone) => offset = hours * 60.0,
                _ if DAY_NAMES.iter().any(is_named) => {}
                _ => month = Some(MONTH_NAMES.iter().position(is_named)? as f64),
            }
        } else if expects_offset && let Some(sign) = text.sign() {
            offset = sign * offset_minutes(&mut text)?;
        } else {
            // After another part of the date, a dash only separates.
            let is_negative = text.sign() == Some(-1.0)
                && (!gap.is_empty() || (numbers.is_empty() && month.is_none()));
            let digits = text.digits();
            let number: f64 = digits.parse().ok().filter(|&number| number > 0.0 || !is_negative)?;
            if text.eat(':') {
                fields[HOUR] = number;
                read_minutes_on(&mut text, &mut fields)?;
                expects_offset = true;
            } else {
                numbers.push((if is_negative { -number } else { number }, digits.len() > 2));
            }
        }
    }
    let year;
    (year, fields[MONTH], fields[DAY]) = match (month, numbers.as_slice()) {
        (Some(month), &[year]) => (year, month, 1.0),
        (Some(month), &[year @ (_, true), (day, _)] | &[(day, _), year]) => (year, month, day),
        (None, &[year @ (_, true), (month, _), (day, _)] | &[(month, _), (day, _), year]) => {
            (year, month - 1.0, day)
        }
        _ => return None,
    };
    fields[YEAR] = match year {
        (year, true) => year,
        (year, false) => year + if year < 50.0 { 2000.0 } else { 1900.0 },
    };
    checked_time(fields, offset)
}

/// The hours of the time zones that mail and HTTP may name, such as `est` and `pdt`.
fn american_offset(zone: &str) -> Option<f64> {
    let [region, season @ (b's' | b'd'), b't'] = *zone.as_bytes() else { return None };
    let further_west = b"ecmp".iter().position(|&letter| letter == region)?;
    Some(-5.0 - further_west as f64 + f64::from(season == b'd'))
}

fn read_minutes_on(text: &mut Cursor, fields: &mut Fields) -> Option<()> {
    fields[MINUTE] = text.number()?;
    if text.eat(':') {
        fields[SECOND] = text.number()?;
        if text.eat('.') {
            fields[MILLISECOND] = format!("{:0<3.3}", text.digits()).parse().ok()?;
        }
    }
    Some(())
}

/// Reads `1`, `01:30` or `0130`.
fn offset_minutes(text: &mut Cursor) -> Option<f64> {
    let digits = text.digits();
    let number: f64 = digits.parse().ok()?;
    if digits.len() > 2 {
        return Some((number / 100.0).floor() * 60.0 + number % 100.0);
    }
    Some(number * 60.0 + if text.eat(':') { text.number()? } else { 0.0 })
}
