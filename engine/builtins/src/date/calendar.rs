//! The proleptic Gregorian calendar, over the standard's whole range of 200 million days.

/// The parts of a time, indexed by the constants below. Months count from 0, and days from 1.
pub type Fields = [f64; 7];

pub const YEAR: usize = 0;
pub const MONTH: usize = 1;
pub const DAY: usize = 2;
pub const HOUR: usize = 3;
pub const MINUTE: usize = 4;
pub const SECOND: usize = 5;
pub const MILLISECOND: usize = 6;

pub const MONTH_NAMES: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
pub const DAY_NAMES: [&str; 7] = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];

const MS_PER_SECOND: f64 = 1e3;
pub const MS_PER_MINUTE: f64 = 60.0 * MS_PER_SECOND;
const MS_PER_HOUR: f64 = 60.0 * MS_PER_MINUTE;
const MS_PER_DAY: f64 = 24.0 * MS_PER_HOUR;

/// The standard's DayFromYear.
fn first_day_of_year(year: f64) -> f64 {
    let cycles = |since: f64, period: f64| ((year - since) / period).floor();
    365.0 * (year - 1970.0) + cycles(1969.0, 4.0) - cycles(1901.0, 100.0) + cycles(1601.0, 400.0)
}

fn first_day_of_month(year: f64, month: usize) -> f64 {
    const DAYS_BEFORE: [u16; 12] = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334];
    let has_leap_day = month > 1 && first_day_of_year(year + 1.0) - first_day_of_year(year) > 365.0;
    first_day_of_year(year) + f64::from(DAYS_BEFORE[month]) + f64::from(has_leap_day)
}

/// The standard's MakeDay, MakeTime and MakeDate. Fields may lie outside their usual ranges.
pub fn join(fields: Fields) -> f64 {
    if !fields.iter().all(|field| field.is_finite()) {
        return f64::NAN;
    }
    let [year, month, day, hour, minute, second, millisecond] = fields.map(f64::trunc);
    let first = first_day_of_month(year + (month / 12.0).floor(), month.rem_euclid(12.0) as usize);
    let time = hour * MS_PER_HOUR + minute * MS_PER_MINUTE + second * MS_PER_SECOND + millisecond;
    (first + day - 1.0) * MS_PER_DAY + time
}

/// The fields of a valid time value.
pub fn split(time: f64) -> Fields {
    let (day, within) = (time.div_euclid(MS_PER_DAY), time.rem_euclid(MS_PER_DAY) + 0.0);
    // The mean length of a year gives the right one or its neighbour.
    let mut year = (day / 365.2425).floor() + 1971.0;
    while first_day_of_year(year) > day {
        year -= 1.0;
    }
    let month = (1..12).take_while(|&month| first_day_of_month(year, month) <= day).count();
    [
        year,
        month as f64,
        day - first_day_of_month(year, month) + 1.0,
        (within / MS_PER_HOUR).floor(),
        (within / MS_PER_MINUTE).floor() % 60.0,
        (within / MS_PER_SECOND).floor() % 60.0,
        within % MS_PER_SECOND,
    ]
}

/// Counts from 0 for Sunday.
pub fn week_day(time: f64) -> f64 {
    (time.div_euclid(MS_PER_DAY) + 4.0).rem_euclid(7.0) + 0.0
}

/// The standard's MakeFullYear.
pub fn full_year(year: f64) -> f64 {
    if (0.0..=99.0).contains(&year.trunc()) { 1900.0 + year.trunc() } else { year }
}

pub fn time_clip(time: f64) -> f64 {
    if time.abs() <= 1e8 * MS_PER_DAY { time.trunc() + 0.0 } else { f64::NAN }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_time_is_its_fields_joined(time in -8_640_000_000_000_000..=8_640_000_000_000_000i64) {
            let fields = split(time as f64);
            prop_assert_eq!(join(fields), time as f64);
            prop_assert!((0.0..12.0).contains(&fields[MONTH]) && (1.0..=31.0).contains(&fields[DAY]));
        }
    }
}
