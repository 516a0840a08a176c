//! `birdstrike bisect`

use std::ops::{ControlFlow, Range};
use std::path::PathBuf;

use birdstrike_campaign::bisection::{Standing, failing_ranges, standings};
use birdstrike_oracle::internal::printable;
use birdstrike_oracle::{Header, Judgement, Profile, Subject, Worker, WorkerError};
use serde_json::json;

use crate::exit::{Exit, Outcome};
use crate::input::InputFlags;
use crate::{judging, output};

#[derive(clap::Args)]
#[command(after_help = "\
Each build is tried, since a failure can end and come back.

Example:
  birdstrike bisect reduced.js --builds v8/12.0/d8 v8/12.4/d8 v8/13.0/d8")]
pub struct Arguments {
    /// A JavaScript file that fails in one of the builds
    file: PathBuf,
    /// Shells or profiles, oldest first
    #[arg(long, value_name = "SHELL", required = true, num_args = 1.., conflicts_with = "subject")]
    builds: Vec<String>,
    #[command(flatten)]
    input: InputFlags,
}

pub fn execute(Arguments { file, builds, mut input }: Arguments) -> Outcome {
    let builds = builds.iter().map(|it| Profile::load(it)).collect::<Result<Vec<_>, _>>()?;
    let mut inputs = Vec::new();
    for build in &builds {
        input.judging.subject = Some(Subject::Outside(build.clone().into()));
        inputs.push(input.read(&file)?);
    }
    let mut judgements = Vec::new();
    judging::pool(input.judging.jobs())?.for_each(
        &inputs,
        |worker: &mut Worker, it| {
            worker.try_shells(&it.settings)?;
            worker.judge(&it.source, &it.settings)
        },
        |_, judgement| {
            judgements.push(judgement?);
            Ok::<_, WorkerError>(ControlFlow::Continue(()))
        },
    )?;
    let standings = standings(&judgements, Header::read(&inputs[0].source)?.as_ref());
    let result = Bisection { builds: &builds, judgements: &judgements, standings: &standings };
    output::result(if input.judging.json { result.as_json() } else { result.as_text() })?;
    if !standings.contains(&Standing::Fails) {
        return Err(
            format!("nothing to bisect: no build has the failure of {}", file.display()).into()
        );
    }
    Ok(Exit::Clean)
}

struct Bisection<'a> {
    builds: &'a [Profile],
    judgements: &'a [Judgement],
    standings: &'a [Standing],
}

impl Bisection<'_> {
    /// The last build that passes before the range, its first and last, and the next that passes.
    fn ends(&self, range: &Range<usize>) -> [Option<&str>; 4] {
        let passes = |&index: &usize| self.standings[index] == Standing::Passes;
        let (before, after) =
            ((0..range.start).rfind(passes), (range.end..self.builds.len()).find(passes));
        [before, Some(range.start), Some(range.end - 1), after]
            .map(|it| Some(self.builds[it?].origin()))
    }

    fn as_text(&self) -> String {
        let mut lines = Vec::new();
        for ((build, judgement), standing) in
            self.builds.iter().zip(self.judgements).zip(self.standings)
        {
            let word = match standing {
                Standing::Passes => "passes",
                Standing::Fails => "fails",
                Standing::FailsOtherwise => "differs",
                Standing::Unknown => "unknown",
            };
            let version = build.version().map_or(String::new(), |it| format!(", {it}"));
            lines.push(printable(&format!("{word:9}{}{version}", build.origin())));
            let reason = format!("{:9}{}: {}", "", judgement.verdict, judgement.reason);
            lines.extend((*standing != Standing::Passes).then_some(reason));
        }
        for range in failing_ranges(self.standings) {
            let [before, first, last, after] = self.ends(&range).map(|it| it.map(printable));
            let (first, last) = (first.unwrap_or_default(), last.unwrap_or_default());
            lines.push(match before {
                Some(before) => format!("\nbegins:  in {first}, after {before}"),
                None => format!("\nbegins:  in {first} or earlier"),
            });
            lines.push(match after {
                Some(after) => format!("ends:    in {after}, after {last}"),
                None => format!("ends:    in none of these; the last to fail is {last}"),
            });
        }
        lines.join("\n")
    }

    fn as_json(&self) -> String {
        let builds = self.builds.iter().zip(self.judgements).zip(self.standings);
        let builds = builds.map(|((build, judgement), standing)| {
            json!({
                "build": build.origin(),
                "version": build.version(),
                "result": standing,
                "verdict": judgement.verdict,
                "reason": judgement.reason,
            })
        });
        let ranges = failing_ranges(self.standings).into_iter().map(|range| {
            let [before, first, last, after] = self.ends(&range);
            json!({ "last_passing": before, "first_failing": first, "last_failing": last, "fixed_in": after })
        });
        json!({ "builds": Vec::from_iter(builds), "ranges": Vec::from_iter(ranges) }).to_string()
    }
}
