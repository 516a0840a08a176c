//! JUnit XML, in the form that Jenkins, GitLab and GitHub's actions read.

use super::text::{excerpt, markup};
use super::{Case, Results, Status};

const MAX_PROGRAM_LINES: usize = 200;

pub fn render(results: &Results) -> String {
    let name = format!("birdstrike.{}", results.command);
    let totals = format!(
        r#"name="{name}" tests="{}" failures="{}" errors="{}" skipped="{}" time="{:.3}""#,
        results.cases.len(),
        results.count(Status::Failed),
        results.count(Status::Error),
        results.count(Status::Skipped) + results.count(Status::Known),
        results.seconds,
    );
    let cases: String = results.cases.iter().map(|case| test_case(&name, case)).collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
         <testsuites {totals}>\n  <testsuite {totals}>\n{cases}  </testsuite>\n</testsuites>\n"
    )
}

fn test_case(suite: &str, case: &Case) -> String {
    let start = format!(r#"    <testcase classname="{suite}" name="{}""#, markup(&case.name));
    let known = if case.status == Status::Known { "known " } else { "" };
    let message = markup(&format!("{known}{}: {}", case.verdict, case.reason));
    let problem = |tag: &str| {
        let (verdict, details) = (markup(&case.verdict), markup(&details(case)));
        format!(r#"<{tag} type="{verdict}" message="{message}">{details}</{tag}>"#)
    };
    let outcome = match case.status {
        Status::Passed => return start + "/>\n",
        Status::Known | Status::Skipped => format!(r#"<skipped message="{message}"/>"#),
        Status::Failed => problem("failure"),
        Status::Error => problem("error"),
    };
    format!("{start}>\n      {outcome}\n    </testcase>\n")
}

fn details(case: &Case) -> String {
    let facts: Vec<_> =
        case.facts.iter().map(|(label, value)| format!("{label}: {value}")).collect();
    let program = excerpt(&case.program, MAX_PROGRAM_LINES);
    let parts = [&case.reason, &facts.join("\n"), case.diff.trim_end(), &program, &case.replay];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}
