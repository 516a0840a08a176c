//! A campaign against each planted fault, then `reduce` and `blame` on what it found.

use std::path::Path;

use birdstrike_engine::Fault;

use crate::{Outcome, birdstrike};

/// The first originals of each finding.
const SAMPLES: [&str; 2] = ["original.js", "original-2.js"];

pub fn measure(folder: &Path, filter: &str, time: &str) -> Outcome {
    let (mut all_lines, mut all_seconds) = (Vec::new(), Vec::new());
    let (mut faults, mut found, mut few_findings, mut right) = (0, 0, 0, 0);
    println!("{:40}{:>9}{:>7}{:>9}  blamed on", "fault", "findings", "lines", "seconds");
    for fault in Fault::all().filter(|fault| fault.name().contains(filter)) {
        let name = fault.name();
        let fuzz = ["fuzz", "--seed", "1", "--fault", name, "--time", time, "--out", name];
        let (summary, _) = birdstrike(folder, &fuzz)?;
        let findings = summary["findings"].as_array().ok_or("no findings in the summary")?;
        faults += 1;
        found += usize::from(!findings.is_empty());
        few_findings += usize::from(matches!(findings.len(), 1 | 2));
        if findings.is_empty() {
            println!("{name:40}{:>9}", 0);
        }
        let groups = findings.iter().filter_map(|finding| finding["path"].as_str());
        let originals = groups.flat_map(|group| SAMPLES.map(|file| format!("{group}/{file}")));
        for original in originals.filter(|original| folder.join(original).exists()) {
            let (reduced, seconds) = birdstrike(folder, &["reduce", &original, "-o", "small.js"])?;
            let (blame, _) = birdstrike(folder, &["blame", "small.js"])?;
            let lines = reduced["lines"].as_f64().ok_or("no lines in the result")?;
            let [phase, confidence] = ["phase", "confidence"].map(|key| blame[key].as_str());
            let is_right = phase == Some(fault.phase());
            println!(
                "{name:40}{:>9}{lines:>7}{seconds:>9.1}  {} ({}){}",
                findings.len(),
                phase.unwrap_or_default(),
                confidence.unwrap_or_default(),
                if is_right { String::new() } else { format!(", not {}", fault.phase()) },
            );
            right += usize::from(is_right);
            all_lines.push(lines);
            all_seconds.push(seconds);
        }
    }
    println!("{found} of {faults} faults found in {time}; {few_findings} with at most 2 findings");
    println!("the right phase for {right} of {} reproducers", all_lines.len());
    println!("median: {} lines, {:.1} s", median(all_lines), median(all_seconds));
    Ok(())
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(f64::NAN)
}
