//! Progress on standard error: a live line on a terminal, and an occasional plain one elsewhere.

use std::num::NonZeroUsize;
use std::path::Path;
use std::time::{Duration, Instant};

use birdstrike_campaign::{Campaign, Damage, Finding, Observer, Seeds, Shard, Statistics, Stream};
use birdstrike_oracle::internal::printable;
use birdstrike_oracle::{Subject, Verdict};
use indicatif::ProgressBar;

use super::summary::percent;
use crate::output::{self, counted};

const LIVE_INTERVAL: Duration = Duration::from_millis(100);
const PLAIN_INTERVAL: Duration = Duration::from_secs(10);

pub struct Status<'a> {
    campaign: &'a Campaign,
    jobs: NonZeroUsize,
    line: ProgressBar,
    began: Instant,
    shown: Instant,
}

impl<'a> Status<'a> {
    pub fn new(campaign: &'a Campaign, jobs: NonZeroUsize) -> Self {
        let line = output::live_line();
        Status { campaign, jobs, line, began: Instant::now(), shown: Instant::now() }
    }
}

impl Observer for Status<'_> {
    fn started(&mut self, start: Stream) {
        let Campaign { settings, folder, time, programs, focus, .. } = self.campaign;
        let mut parts = vec![format!("fuzzing {}", settings.subject)];
        parts.extend(settings.subject.profile().and_then(|it| it.version()).map(str::to_owned));
        parts.extend(settings.fault.map(|fault| format!("planted fault {}", fault.name())));
        parts.extend(focus.iter().map(|focus| format!("focus on {}", focus.name())));
        parts.push(format!("seed {}", start.seed));
        parts.extend((start.shard != Shard::WHOLE).then(|| format!("shard {}", start.shard)));
        parts.push(format!("{} plan", settings.plan));
        parts.push(counted(self.jobs.get(), "job"));
        parts.push(format!("in {}", output::path(folder)));
        if start.position > 0 {
            parts.push(format!("resuming after {}", counted(start.position, "program")));
        }
        parts.extend((time.is_none() && programs.is_none()).then(|| "until Ctrl-C".to_owned()));
        output::note(parts.join(", "));
        self.line.enable_steady_tick(LIVE_INTERVAL);
    }

    fn admitted(&mut self, seeds: &Seeds) {
        self.line.suspend(|| {
            output::note(super::seeds::as_text(seeds));
            if seeds.usable == 0 {
                output::warning("no file of --corpus is usable");
            }
        });
    }

    fn skipped(&mut self, file: &Path, reason: &str) {
        let news = format!("skipped {}: {}", output::path(file), printable(reason));
        self.line.suspend(|| output::note(news));
    }

    fn damaged(&mut self, damage: &Damage) {
        self.line.suspend(|| output::warning(damage));
    }

    fn progressed(&mut self, statistics: &Statistics, findings: usize) {
        let is_live = !self.line.is_hidden();
        if self.shown.elapsed() < if is_live { LIVE_INTERVAL } else { PLAIN_INTERVAL } {
            return;
        }
        self.shown = Instant::now();
        let (programs, seconds) = (statistics.programs, self.began.elapsed().as_secs_f64());
        let mut parts = vec![
            format!("{} ({:.0}/s)", counted(programs, "program"), programs as f64 / seconds),
            counted(findings, "finding"),
        ];
        if self.campaign.settings.subject == Subject::Birdstrike {
            parts.push(format!("{} optimized", percent(statistics.optimized_programs, programs)));
        }
        if self.campaign.focus.is_some() {
            parts.push(format!("{} in focus", percent(statistics.focused_programs, programs)));
        }
        parts.push(counted(statistics.count(Verdict::OracleFault), "oracle fault"));
        if is_live {
            self.line.set_message(parts.join(", "));
        } else {
            output::note(format_args!("{seconds:.0}s: {}", parts.join(", ")));
        }
    }

    fn found(&mut self, finding: &Finding) {
        let Finding { verdict, reason, path, known, .. } = finding;
        let known = if *known { " (known)" } else { "" };
        let reason = without_helpers(reason);
        let news = format!("{verdict}{known}: {reason}\n  {}", output::path(path));
        self.line.suspend(|| output::note(news));
    }

    fn reducing(&mut self, group: &Finding) {
        self.line.set_message(format!("reducing {}", printable(&group.id)));
    }

    fn joined(&mut self, duplicate: &Finding, group: &Finding) {
        if duplicate.verdict.is_finding() {
            let (id, path) = (printable(&duplicate.id), output::path(&group.path));
            self.line
                .suspend(|| output::note(format_args!("duplicate: {id} has moved to\n  {path}")));
        }
    }

    fn reduced(&mut self, group: &Finding) {
        if let Some(path) = group.reduced().filter(|_| group.verdict.is_finding()) {
            let (cause, known) =
                (printable(&group.cause()), if group.known { " (known)" } else { "" });
            let news = format!("reduced{known}: {cause}\n  {}", output::path(&path));
            self.line.suspend(|| output::note(news));
        }
    }
}

/// The long list of the generator's helpers is the same in every finding, whose header has it.
fn without_helpers(reason: &str) -> String {
    let Some((before, list)) = reason.split_once(" --never-compile ") else { return reason.into() };
    format!("{before}{}", list.find(' ').map_or("", |end| &list[end..]))
}

impl Drop for Status<'_> {
    fn drop(&mut self) {
        self.line.finish_and_clear();
    }
}
