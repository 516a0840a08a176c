use birdstrike_engine::Tier;

use super::*;
use crate::observation::{Observation, Obstacle, Rejection, ThrownText};
use crate::settings::{Configuration, Profile};

/// A run that printed the words of `output` and finished.
fn run(engine: EngineKind, configuration: Option<Configuration>, output: &str) -> Run {
    let prints = output.split_whitespace().map(str::to_owned).collect();
    let observation = Observation::new(prints, Ending::Finished);
    let observation = Observation { rejections: Some(Vec::new()), ..observation };
    Run { shell: None, engine, configuration, observation }
}

fn interpreter(output: &str) -> Run {
    run(EngineKind::Birdstrike, Some(Configuration::interpreter()), output)
}

fn jit(output: &str) -> Run {
    run(EngineKind::Birdstrike, Some(Configuration::eager(Tier::Optimizing)), output)
}

fn boa(output: &str) -> Run {
    run(EngineKind::Boa, None, output)
}

fn quickjs(output: &str) -> Run {
    run(EngineKind::QuickJs, None, output)
}

fn node(output: &str) -> Run {
    let juror = Run::of_outside_juror(&Profile::default().into());
    juror.with(Observation { rejections: None, ..boa(output).observation })
}

impl Run {
    fn leaves_unhandled(mut self, class: &str) -> Run {
        let rejection = Rejection { class: class.into(), message: String::new(), text: None };
        self.observation.rejections = Some(vec![rejection]);
        self
    }

    fn meets(mut self, obstacle: Obstacle) -> Run {
        self.observation.obstacle = Some(obstacle);
        self
    }

    fn throws_text(mut self, text: &str) -> Run {
        let is_specified = self.engine == EngineKind::Birdstrike;
        self.observation.thrown_text = Some(ThrownText { text: text.into(), is_specified });
        self.throws("Error", text)
    }

    fn ends(mut self, ending: Ending) -> Run {
        self.observation.ending = ending;
        self
    }

    fn crashes(self) -> Run {
        self.ends(Ending::Crash { site: "a.rs:1".into(), message: "oops".into() })
    }

    fn throws(self, class: &str, message: &str) -> Run {
        self.ends(Ending::Uncaught { class: class.into(), message: message.into() })
    }

    fn reaches(self, limit: Limit) -> Run {
        self.ends(Ending::Limit(limit))
    }

    fn rejects(self) -> Run {
        self.ends(Ending::Syntax("unexpected token".into()))
    }

    fn touches(mut self, prints_before: usize, open_between_tiers: bool) -> Run {
        let touch = Touch {
            description: "it".into(),
            line: 7,
            prints_before,
            open_between_tiers,
            place: None,
        };
        self.observation.touches.push(touch);
        self
    }

    fn with_global(mut self, hash: u64) -> Run {
        self.observation.globals.insert("total".into(), hash);
        self
    }
}

#[track_caller]
fn check(runs: &[Run], expected: Verdict) -> Ruling {
    let ruling = decide(&Subject::Birdstrike, "", runs);
    assert_eq!(ruling.verdict, expected, "{}", ruling.reason);
    ruling
}

#[track_caller]
fn check_boa(runs: &[Run], expected: Verdict) {
    assert_eq!(decide(&Subject::Boa, "", runs).verdict, expected);
}

#[test]
fn equal_runs_agree_whatever_their_error_messages() {
    check(&[interpreter("a"), jit("a"), boa("a"), quickjs("a")], Verdict::Agree);
    check(&[interpreter("a").touches(0, true), jit("a")], Verdict::Agree);
    let runs = [interpreter("").throws("TypeError", "ours"), boa("").throws("TypeError", "its")];
    assert_eq!(check(&runs, Verdict::Agree).reason, "Uncaught TypeError: ours");
}

#[test]
fn only_the_subjects_death_is_a_crash() {
    check(&[interpreter("").crashes()], Verdict::Crash);
    check(&[interpreter("a").touches(0, true), jit("b"), jit("").crashes()], Verdict::Crash);
    check(&[interpreter("a"), boa("").crashes(), quickjs("a")], Verdict::OracleFault);
    check_boa(&[interpreter("a"), boa("").crashes()], Verdict::Crash);
    check_boa(&[interpreter("").crashes(), boa("a"), quickjs("a")], Verdict::OracleFault);
}

#[test]
fn the_interpreter_hangs_if_every_juror_ends_on_its_path() {
    let stuck = || interpreter("a").reaches(Limit::Steps);
    check(&[stuck(), quickjs("a b"), boa("x")], Verdict::Hang);
    check(&[stuck(), quickjs("x b"), boa("a b")], Verdict::Inconclusive);
    check(&[stuck(), quickjs("a b"), boa("a").reaches(Limit::Steps)], Verdict::Inconclusive);
    check(&[stuck().touches(0, false), quickjs("a b"), boa("a b")], Verdict::Inconclusive);
    check(&[stuck(), quickjs("a").throws("TypeError", ""), boa("a b")], Verdict::Inconclusive);
    let full = interpreter("a").reaches(Limit::Memory);
    check(&[full, quickjs("a b"), boa("a b")], Verdict::Inconclusive);
}

#[test]
fn outlasting_the_reference_is_a_hang() {
    check(&[interpreter("a"), jit("").reaches(Limit::Steps)], Verdict::Hang);
    check(&[interpreter("a"), jit("a").reaches(Limit::Time)], Verdict::Hang);
    check_boa(&[interpreter("a"), boa("").reaches(Limit::Time)], Verdict::Hang);
    check_boa(&[interpreter("a"), boa("").reaches(Limit::Stack)], Verdict::Inconclusive);
    let overflowed = interpreter("a").touches(0, true);
    check(&[overflowed, jit("").reaches(Limit::Steps)], Verdict::Unspecified);
}

#[test]
fn a_difference_between_tiers_stands_whatever_the_jury_says() {
    check(&[interpreter("a"), jit("b"), boa("b"), quickjs("b")], Verdict::Miscompile);
    check(&[interpreter("a"), jit("a b")], Verdict::Miscompile);
    check(&[interpreter(""), jit("").throws("TypeError", "")], Verdict::Miscompile);
    let self_check = Ending::SelfCheck { phase: "typer".into(), message: "".into() };
    check(&[interpreter("").touches(0, true), jit("").ends(self_check)], Verdict::Miscompile);
}

#[test]
fn tiers_also_compare_globals_and_steps() {
    let runs = [interpreter("").with_global(1), jit("").with_global(2)];
    assert!(check(&runs, Verdict::Miscompile).reason.contains("`total`"));
    check(&[interpreter(""), jit("").with_global(2)], Verdict::Miscompile);
    let mut longer = jit("");
    longer.observation.activity.steps = 1;
    check(&[interpreter(""), longer], Verdict::Miscompile);
}

#[test]
fn only_an_earlier_touch_that_is_open_between_tiers_excuses_a_tier() {
    check(&[interpreter("a b").touches(0, false), jit("a c")], Verdict::Miscompile);
    check(&[interpreter("a b").touches(2, true), jit("a c")], Verdict::Miscompile);
    check(&[interpreter("a b").touches(1, true), jit("a c")], Verdict::Unspecified);
    check(&[interpreter("a b"), jit("a c").touches(1, true)], Verdict::Unspecified);
    let runs = [interpreter("a b").touches(1, true), jit("a c"), boa("x"), quickjs("x")];
    check(&runs, Verdict::Nonconformance);
}

#[test]
fn a_file_is_invalid_only_if_no_engine_parses_it() {
    let ours = || interpreter("").rejects();
    check(&[ours(), boa("").rejects(), quickjs("").rejects()], Verdict::Invalid);
    check(&[ours(), boa("").crashes(), quickjs("").rejects()], Verdict::Invalid);
    check(&[ours(), boa(""), quickjs("").rejects()], Verdict::OracleFault);
    check(&[ours(), boa(""), quickjs("")], Verdict::Nonconformance);
}

#[test]
fn boa_does_not_clear_us_of_refusing_what_quickjs_runs() {
    let split = || vec![interpreter("").rejects(), boa("").rejects(), quickjs("")];
    assert_eq!(check(&split(), Verdict::Inconclusive).dissenters, [2]);
    check(&[split(), vec![node("")]].concat(), Verdict::Disputed);
    check(&[split(), vec![node("").rejects()]].concat(), Verdict::OracleFault);
}

#[test]
fn limits_and_missing_features_are_inconclusive() {
    let endless = |run: Run| run.reaches(Limit::Steps);
    check(&[endless(interpreter("a")), endless(jit("a"))], Verdict::Inconclusive);
    check(&[endless(interpreter("a")), jit("").reaches(Limit::Time)], Verdict::Inconclusive);
    check(&[endless(interpreter("a")), endless(jit("b"))], Verdict::Miscompile);
    check(&[endless(interpreter("a")), jit("a")], Verdict::Miscompile);
    check(&[interpreter("").ends(Ending::Unsupported("with".into()))], Verdict::Inconclusive);
    check(&[interpreter("a"), boa("").crashes(), endless(quickjs(""))], Verdict::Inconclusive);
    let overflowed = interpreter("a").touches(0, true);
    check(&[overflowed, jit("b"), boa("").reaches(Limit::Stack)], Verdict::Inconclusive);
    check(&[interpreter("a"), endless(boa("")), quickjs("a")], Verdict::Agree);
}

#[test]
fn engines_may_differ_after_a_touch_but_not_before() {
    let ours = |prints_before| interpreter("a b").touches(prints_before, false);
    let ruling = check(&[ours(1), boa("a c"), quickjs("a c")], Verdict::Unspecified);
    assert!(ruling.reason.contains("line 7"));
    check(&[ours(1), boa("").crashes(), quickjs("a c")], Verdict::Unspecified);
    check(&[ours(2), boa("a c"), quickjs("a c")], Verdict::Nonconformance);
    check(&[ours(1), boa("x b"), quickjs("a c")], Verdict::OracleFault);
}

#[test]
fn jurors_that_agree_convict() {
    check(&[interpreter("a b"), boa("x y"), quickjs("x b")], Verdict::Nonconformance);
    check_boa(&[interpreter("a"), boa("b"), quickjs("a")], Verdict::Nonconformance);
}

#[test]
fn our_interpreter_is_a_witness_for_an_outside_subject() {
    let profile: std::sync::Arc<Profile> = Profile::default().into();
    let verdict = |boas, others| {
        let own = Run::of_shell(&profile, profile.reference_setup()).with(boa("a b").observation);
        let runs = [interpreter("a b"), own, boa(boas), quickjs(others)];
        decide(&Subject::Outside(profile.clone()), "", &runs).verdict
    };
    assert_eq!(verdict("x b", "a y"), Verdict::OracleFault);
    assert_eq!(verdict("x b", "y b"), Verdict::Inconclusive);
}

#[test]
fn quickjs_does_not_defend_its_own_kin_against_two_independent_engines() {
    let verdict = |shares_quickjs_code, source, boas| {
        let profile = Profile { shares_quickjs_code, ..Profile::default() }.into();
        let own = Run::of_shell(&profile, Default::default()).with(boa("x").observation);
        let runs = [interpreter("a"), own, boa(boas), quickjs("x")];
        decide(&Subject::Outside(profile), source, &runs).verdict
    };
    assert_eq!(verdict(true, "", "a"), Verdict::Nonconformance);
    assert_eq!(verdict(false, "", "a"), Verdict::Inconclusive);
    assert_eq!(verdict(true, "1n", "a"), Verdict::Inconclusive);
    assert_eq!(verdict(true, "", "b"), Verdict::Inconclusive);
}

#[test]
fn of_two_runs_of_a_shell_the_one_that_leaves_us_first_is_wrong() {
    let profile: std::sync::Arc<Profile> = Profile::default().into();
    let shell = |output| Run::of_shell(&profile, Default::default()).with(boa(output).observation);
    let wrong = |plain, optimized| {
        let runs = [interpreter("a b"), shell(plain), shell(optimized)];
        let ruling = decide(&Subject::Outside(profile.clone()), "", &runs);
        (ruling.verdict, ruling.actual)
    };
    assert_eq!(wrong("a b", "a x"), (Verdict::Miscompile, Some(2)));
    assert_eq!(wrong("a x", "a b"), (Verdict::Miscompile, Some(1)));
    assert_eq!(wrong("x b", "x y"), (Verdict::Miscompile, Some(2)));
    assert_eq!(wrong("x y", "x b"), (Verdict::Miscompile, Some(1)));
}

#[test]
fn a_split_jury_disputes_our_engine_and_acquits_another() {
    check(&[interpreter("a"), boa("b"), quickjs("c")], Verdict::Disputed);
    check(&[interpreter("a b"), boa("x b"), quickjs("a y")], Verdict::Disputed);
    check_boa(&[interpreter("a"), boa("b"), quickjs("c")], Verdict::Inconclusive);
    check_boa(&[interpreter("a"), boa("b"), quickjs("b")], Verdict::Inconclusive);
}

#[test]
fn boa_alone_clears_us_only_where_we_share_no_library() {
    check(&[interpreter("a"), boa("b"), quickjs("a")], Verdict::OracleFault);
    let runs = [interpreter("a"), boa("a"), quickjs("b")];
    check(&runs, Verdict::OracleFault);
    assert_eq!(decide(&Subject::Birdstrike, "s.normalize()", &runs).verdict, Verdict::Inconclusive);
    let (short, long) = ("5.960464477539063e-8", "5.9604644775390625e-8");
    check(&[interpreter(long), boa(long), quickjs(short)], Verdict::Inconclusive);
    check(&[interpreter(short), boa(short), quickjs(long)], Verdict::OracleFault);
}

#[test]
fn one_jurors_word_alone_convicts_nobody() {
    let ruling = check(&[interpreter("a"), boa("").crashes(), quickjs("c")], Verdict::Inconclusive);
    assert_eq!(ruling.dissenters, [2]);
    check(&[interpreter("a"), boa("c"), quickjs("").reaches(Limit::Size)], Verdict::Inconclusive);
}

#[test]
fn an_outside_juror_settles_a_tie_and_can_be_wrong_too() {
    check(&[interpreter("a"), boa("b"), quickjs("b"), node("a")], Verdict::OracleFault);
    check(&[interpreter("a"), boa("b"), quickjs("c"), node("a")], Verdict::OracleFault);
    check(&[interpreter("a"), boa("a"), quickjs("b"), node("b")], Verdict::Disputed);
    check(&[interpreter("a"), boa("a"), quickjs("a"), node("b")], Verdict::OracleFault);
    check(&[interpreter("a"), boa("b"), quickjs("b"), node("b")], Verdict::Nonconformance);
    check(&[interpreter("a"), boa("a"), quickjs("a"), node("").crashes()], Verdict::OracleFault);
    let lacking = |run: Run| run.throws("TypeError", "");
    check(
        &[interpreter("a"), lacking(boa("")), quickjs("a"), lacking(node(""))],
        Verdict::OracleFault,
    );
    check(&[interpreter("a"), boa("b"), quickjs("a"), node("b")], Verdict::Inconclusive);
    check(&[interpreter("a"), boa("b"), quickjs("a"), node("b"), node("b")], Verdict::Disputed);
}

#[test]
fn unhandled_rejections_are_compared_where_they_are_known() {
    let failing = |run: Run| run.leaves_unhandled("TypeError");
    let ruling = check(&[failing(interpreter("")), failing(boa("")), node("")], Verdict::Agree);
    assert!(ruling.reason.starts_with("Unhandled rejection: TypeError"));
    check(&[interpreter(""), failing(jit(""))], Verdict::Miscompile);
    check(
        &[interpreter(""), failing(boa("")), failing(quickjs("")), node("")],
        Verdict::Nonconformance,
    );
}

#[test]
fn a_message_that_the_program_wrote_has_to_match() {
    check(
        &[interpreter("").throws_text("got 1"), jit("").throws_text("got 2")],
        Verdict::Miscompile,
    );
    let jury = || [boa("").throws_text("got 2"), quickjs("").throws_text("got 2")];
    let [boa, quickjs] = jury();
    check(&[interpreter("").throws_text("got 1"), boa, quickjs], Verdict::Nonconformance);
    let [boa, quickjs] = jury();
    check(&[interpreter("").throws("Error", "the engine's"), boa, quickjs], Verdict::Agree);
}

#[test]
fn runs_that_never_did_the_job_do_not_agree() {
    let stops = |run: Run| run.throws("ReferenceError", "");
    let ours = || stops(interpreter("")).meets(Obstacle::MissingName("check".into()));
    let ruling = check(&[ours(), stops(boa("")), stops(quickjs(""))], Verdict::Inconclusive);
    assert!(ruling.reason.contains("`check`") && ruling.reason.contains("--prelude"));
    check(&[ours(), boa(""), quickjs("")], Verdict::Nonconformance);
    check(&[ours(), boa(""), stops(quickjs(""))], Verdict::OracleFault);

    let ours = || stops(interpreter("")).meets(Obstacle::Prelude);
    check(&[ours(), stops(boa("")), stops(quickjs(""))], Verdict::Invalid);
    check(&[ours(), boa(""), quickjs("")], Verdict::Nonconformance);

    check(&[interpreter("").meets(Obstacle::NoStatement), boa("")], Verdict::Inconclusive);
    let ours = || interpreter("a").meets(Obstacle::UnknownNative("HasSmiElements".into()));
    check(&[ours(), boa("a")], Verdict::Inconclusive);
    check(&[ours(), jit("b")], Verdict::Miscompile);
}
