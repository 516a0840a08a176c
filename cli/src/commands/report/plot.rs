//! Line plots over time, as SVG.

const WIDTH: f64 = 520.0;
const HEIGHT: f64 = 220.0;
/// The plotting area. Labels lie around it.
const LEFT: f64 = 52.0;
const RIGHT: f64 = WIDTH - 24.0;
const TOP: f64 = 10.0;
const BOTTOM: f64 = HEIGHT - 26.0;
/// As many as the style sheet has.
const COLOURS: usize = 8;

pub struct Series {
    pub name: String,
    /// Seconds, and a value that is not negative.
    pub points: Vec<(f64, f64)>,
}

pub fn render(title: &str, all: &[Series]) -> String {
    let points = || all.iter().flat_map(|series| &series.points);
    let end = points().map(|point| point.0).fold(1.0, f64::max);
    let highest = points().map(|point| point.1).fold(1.0, f64::max);
    let step = round_step(highest / 4.0).max(1.0);
    let top = (highest / step).ceil() * step;
    let x = |seconds: f64| LEFT + (RIGHT - LEFT) * seconds / end;
    let y = |value: f64| BOTTOM - (BOTTOM - TOP) * value / top;

    let mut svg = String::new();
    for value in ticks(step, top) {
        let (y, label) = (y(value), grouped(value as u64));
        svg += &format!(r#"<path class="grid" d="M{LEFT} {y:.1}H{RIGHT}"/>"#);
        svg += &format!(r#"<text class="y" x="{}" y="{y:.1}">{label}</text>"#, LEFT - 8.0);
    }
    let (unit, name) = time_unit(end);
    for value in ticks(round_step(end / unit / 6.0).max(1.0), end / unit) {
        let (x, y) = (x(value * unit), HEIGHT - 8.0);
        svg += &format!(r#"<text class="x" x="{x:.1}" y="{y}">{value} {name}</text>"#);
    }
    for (Series { name, points }, colour) in all.iter().zip((0..COLOURS).cycle()) {
        let line: String =
            points.iter().map(|it| format!("{:.1},{:.1} ", x(it.0), y(it.1))).collect();
        if let ([_], Some(last)) = (all, points.last()) {
            let corners = format!("{:.1},{BOTTOM} {LEFT},{BOTTOM}", x(last.0));
            svg += &format!(r#"<polygon class="series-{colour}" points="{line}{corners}"/>"#);
        }
        svg += &format!(
            r#"<polyline class="series-{colour}" points="{line}"><title>{name}</title></polyline>"#
        );
    }
    format!(
        r#"<figure class="card"><figcaption>{title}</figcaption><svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{title}">{svg}</svg></figure>"#
    )
}

/// Only where each series has a colour of its own. Every line also names itself under the pointer.
pub fn legend(all: &[Series]) -> String {
    if !(2..=COLOURS).contains(&all.len()) {
        return String::new();
    }
    let entry = |(colour, it): (usize, &Series)| {
        format!(r#"<span class="series-{colour}">{}</span>"#, it.name)
    };
    format!(r#"<p class="legend">{}</p>"#, all.iter().enumerate().map(entry).collect::<String>())
}

fn ticks(step: f64, end: f64) -> impl Iterator<Item = f64> {
    (0..=(end / step) as u32).map(move |index| f64::from(index) * step)
}

/// One, two or five times a power of ten.
fn round_step(least: f64) -> f64 {
    let power = 10f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].into_iter().find(|factor| factor * power >= least).unwrap_or(10.0) * power
}

/// The largest unit, in seconds, of which `seconds` holds a few.
fn time_unit(seconds: f64) -> (f64, &'static str) {
    let units = [(86_400.0, "d"), (3600.0, "h"), (60.0, "min")];
    units.into_iter().find(|unit| seconds >= 3.0 * unit.0).unwrap_or((1.0, "s"))
}

pub fn duration(seconds: f64) -> String {
    let (unit, name) = time_unit(seconds);
    format!("{:.*} {name}", usize::from(seconds < 10.0 * unit), seconds / unit)
}

/// With commas between the thousands.
pub fn grouped(number: u64) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), number % 1000),
    }
}
