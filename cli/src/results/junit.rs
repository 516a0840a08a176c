//! JUnit XML, in the form that Jenkins, GitLab and GitHub's actions read.

use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::text::{excerpt, visible_in_markup};
use super::{Case, Results, Status};

const MAX_PROGRAM_LINES: usize = 200;

pub fn render(results: &Results) -> String {
    let (name, time) =
        (format!("birdstrike.{}", results.command), Duration::from_secs_f64(results.seconds));
    let mut suite = TestSuite::new(&name);
    suite.set_time(time).add_test_cases(results.cases.iter().map(|case| test_case(&name, case)));
    let mut report = Report::new(&name);
    report.set_time(time).add_test_suite(suite);
    report.to_string().expect("a string takes all that is written to it")
}

fn test_case(suite: &str, case: &Case) -> TestCase {
    let problem = |kind| {
        let mut status = TestCaseStatus::non_success(kind);
        status.set_type(&case.verdict).set_description(visible_in_markup(&details(case)));
        status
    };
    let mut status = match case.status {
        Status::Passed => TestCaseStatus::success(),
        Status::Known | Status::Skipped => TestCaseStatus::skipped(),
        Status::Failed => problem(NonSuccessKind::Failure),
        Status::Error => problem(NonSuccessKind::Error),
    };
    let known = if case.status == Status::Known { "known " } else { "" };
    status.set_message(visible_in_markup(&format!("{known}{}: {}", case.verdict, case.reason)));
    let mut test_case = TestCase::new(visible_in_markup(&case.name), status);
    test_case.set_classname(suite);
    test_case
}

fn details(case: &Case) -> String {
    let facts: Vec<_> =
        case.facts.iter().map(|(label, value)| format!("{label}: {value}")).collect();
    let program = excerpt(&case.program, MAX_PROGRAM_LINES);
    let parts = [&case.reason, &facts.join("\n"), case.diff.trim_end(), &program, &case.replay];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}
