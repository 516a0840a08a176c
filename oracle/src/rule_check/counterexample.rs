//! From a batch that fails to the one call that does, and from a typer's flaw to a program.

use birdstrike_engine::Phase;
use birdstrike_engine::typer_check::{Flaw, TyperRule, Witness};

use super::case::{Calls, Case, batch};
use super::{Outcome, judge};
use crate::judgement::Judgement;
use crate::settings::{Configuration, Settings};
use crate::triage::{Blame, Failure};
use crate::workers::Worker;

pub struct Counterexample {
    pub phase: String,
    pub rule: Option<String>,
    pub rust_file: Option<String>,
    /// One line.
    pub problem: String,
    /// With a header, so that `check` and `blame` repeat the failure.
    pub program: Option<String>,
}

/// `cases` fail together under `flags`.
pub(super) fn of_cases(
    worker: &mut Worker,
    cases: &[Case],
    flags: &Configuration,
    settings: &Settings,
) -> Outcome<Counterexample> {
    let mut fails = |source: &str| -> Outcome<bool> {
        Ok(judge(worker, source, flags, settings)?.verdict.is_finding())
    };
    let cases = fewest(cases, |part| fails(&batch(part)))?;
    let mut source = batch(cases);
    if let [case] = cases {
        let with = |warm_up: &[String], calls: &[String]| Case {
            warm_up: Calls::from(warm_up),
            calls: Calls::from(calls),
            ..case.clone()
        };
        let calls = fewest(&case.calls, |calls| fails(&with(&case.warm_up, calls).alone(true)))?;
        let warm_up = fewest(&case.warm_up, |it| fails(&with(it, calls).alone(true)))?;
        let mut small = with(warm_up, calls);
        for call in warm_up {
            let others = Vec::from_iter(small.warm_up.iter().filter(|&it| it != call).cloned());
            if !others.is_empty() && fails(&with(&others, calls).alone(true))? {
                small = with(&others, calls);
            }
        }
        for catches in [true, false] {
            if fails(&small.alone(catches))? {
                source = small.alone(catches);
            }
        }
    }
    let judgement = judge(worker, &source, flags, settings)?;
    let blame = match Failure::of(&judgement, &source) {
        Some((_, failure)) => Blame::in_full(&failure, worker, &source)?,
        None => None,
    };
    let by_node = blame.as_ref().and_then(|it| it.node.as_ref()).map(|node| {
        let text = node.before.as_ref().or(node.after.as_ref());
        format!("`{}` {}", text.map_or("a node", String::as_str), node.problem)
    });
    Ok(Counterexample {
        phase: blame.as_ref().map_or("unknown".to_owned(), |it| it.phase.clone()),
        rule: blame.as_ref().and_then(|it| it.rule.clone()),
        rust_file: blame.and_then(|it| it.rust_file),
        problem: by_node.unwrap_or_else(|| judgement.reason.clone()),
        program: Some(with_header(&judgement, &source)),
    })
}

/// Halves `items` for as long as one half fails by itself.
fn fewest<T>(mut items: &[T], mut fails: impl FnMut(&[T]) -> Outcome<bool>) -> Outcome<&[T]> {
    while items.len() > 1 {
        let (first, second) = items.split_at(items.len() / 2);
        items = match () {
            () if fails(first)? => first,
            () if fails(second)? => second,
            () => break,
        };
    }
    Ok(items)
}

/// It has a program only if that has been seen to fail.
pub(super) fn of_typer(
    worker: &mut Worker,
    rule: TyperRule,
    flaw: Flaw,
    flags: &Configuration,
    settings: &Settings,
) -> Outcome<Counterexample> {
    let mut program = None;
    if let Some(source) = flaw.witness.map(|witness| typed_case(&witness).alone(false)) {
        let judgement = judge(worker, &source, &flags.evaluated_after(Phase::Typer), settings)?;
        program = judgement.verdict.is_finding().then(|| with_header(&judgement, &source));
    }
    Ok(Counterexample {
        phase: Phase::Typer.name().to_owned(),
        rule: Some(rule.name()),
        rust_file: Some(rule.rust_file()),
        problem: flaw.message,
        program,
    })
}

/// A choice among constants has the union of their types.
fn typed_case(Witness { expression, inputs }: &Witness) -> Case {
    let mut body = String::new();
    for (name, values) in ["x", "y"].iter().zip(inputs) {
        let (last, others) = values.split_last().expect("the wrong value is among them");
        let choices = others.iter().enumerate().map(|(at, it)| format!("{name} == {at} ? {it} : "));
        body += &format!("{name} = {}{last};\n", String::from_iter(choices));
    }
    let most = inputs.iter().map(Vec::len).max().unwrap_or(1);
    let warm_up: Calls = (0..most).map(|index| format!("{index}, {index}")).collect();
    Case::new(body + &format!("return {expression};"), &warm_up, &warm_up[..1].into())
}

fn with_header(judgement: &Judgement, source: &str) -> String {
    format!("{}\n{source}", judgement.header())
}
