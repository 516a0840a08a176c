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
    const DAYS_IN_400_YEARS: i64 = 146_097;
    const DAYS_FROM_MARCH_0000_TO_1970: i64 = 719_468;
    let (day, within) = day_and_time(time);
    // In years that begin with March, a leap day comes last, and months follow a pattern of 153 days in five.
    let since = day + DAYS_FROM_MARCH_0000_TO_1970;
    let (cycle, day) = (since.div_euclid(DAYS_IN_400_YEARS), since.rem_euclid(DAYS_IN_400_YEARS));
    let century = (day / 36_524).min(3);
    let day = day - 36_524 * century;
    let (olympiad, day) = (day / 1461, day % 1461);
    let year = (day / 365).min(3);
    let day = day - 365 * year;
    let month = (5 * day + 2) / 153;
    [
        400 * cycle + 100 * century + 4 * olympiad + year + i64::from(month >= 10),
        (month + 2) % 12,
        day - (153 * month + 2) / 5 + 1,
        within / 3_600_000,
        within / 60_000 % 60,
        within / 1000 % 60,
        within % 1000,
    ]
    .map(|field| field as f64)
}

/// The day of a valid time value, and the milliseconds within it.
fn day_and_time(time: f64) -> (i64, i64) {
    let (time, length) = (time as i64, MS_PER_DAY as i64);
    (time.div_euclid(length), time.rem_euclid(length))
}

/// Of a valid time value. Counts from 0 for Sunday.
pub fn week_day(time: f64) -> f64 {
    (day_and_time(time).0 + 4).rem_euclid(7) as f64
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

    #[test]
    fn each_day_of_a_whole_cycle_is_in_its_month() {
        for day in -73_100..73_100 {
            let time = f64::from(day) * MS_PER_DAY;
            let [year, month, ..] = split(time);
            let next_month = join([year, month + 1.0, 1.0, 0.0, 0.0, 0.0, 0.0]);
            assert!(join(split(time)) == time && time < next_month, "{day}");
        }
    }
}
