//! The texts of a valid time value.

use super::calendar::{DAY_NAMES, MONTH_NAMES, split, week_day};

fn fields(time: f64) -> [i32; 7] {
    split(time).map(|field| field as i32)
}

/// The day of the week, the day of the month, the month and the year.
fn date_words(time: f64) -> (&'static str, i32, &'static str, String) {
    let [year, month, day, ..] = fields(time);
    let year = format!("{}{:04}", if year < 0 { "-" } else { "" }, year.abs());
    (DAY_NAMES[week_day(time) as usize], day, MONTH_NAMES[month as usize], year)
}

fn clock(time: f64) -> String {
    let [.., hour, minute, second, _] = fields(time);
    format!("{hour:02}:{minute:02}:{second:02}")
}

pub fn date(time: f64) -> String {
    let (week_day, day, month, year) = date_words(time);
    format!("{week_day} {month} {day:02} {year}")
}

pub fn time(time: f64) -> String {
    format!("{} GMT+0000 (Coordinated Universal Time)", clock(time))
}

pub fn full(value: f64) -> String {
    format!("{} {}", date(value), time(value))
}

pub fn utc(time: f64) -> String {
    let (week_day, day, month, year) = date_words(time);
    format!("{week_day}, {day:02} {month} {year} {} GMT", clock(time))
}

pub fn iso(time: f64) -> String {
    let [year, month, day, .., millisecond] = fields(time);
    let year =
        if (0..=9999).contains(&year) { format!("{year:04}") } else { format!("{year:+07}") };
    format!("{year}-{:02}-{day:02}T{}.{millisecond:03}Z", month + 1, clock(time))
}
