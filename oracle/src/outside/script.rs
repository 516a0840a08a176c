//! Puts the harness, and the engine's own ways to steer its tiers, into a program's text.
//!
//! The program stays one global script. Wrapping it in a function, a block or `eval` would change
//! its scopes or its strictness. So where the shell cannot run one script after another, the harness
//! goes after the program's directives.

use std::collections::BTreeSet;

use birdstrike_engine::FIXED_TIME;
use oxc_span::GetSpan;
use serde_json::Value;

use super::MARK;
use super::globals::Globals;
use super::steering::{self, Callee, LAST_ROUND, PASSES_PER_DEOPT};
use crate::observe::host::Parts;
use crate::observe::{Manner, Request};
use crate::settings::{Profile, Setup};
use crate::syntax::{Edits, Tree, with_tree};

const END: &str = "\n;$birdstrike.ended();\n";

/// How a program gets into the shell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Delivery {
    /// As a line for a driver, which gives it a realm.
    Realm,
    /// By Fuzzilli's protocol.
    Reprl,
    /// As the file of a new process, which hands it to the profile's `script`.
    Loader,
    /// As the file of a new process.
    File,
}

impl Delivery {
    pub fn of(profile: &Profile, manner: Manner) -> Delivery {
        match profile {
            Profile { reprl: Some(_), .. } if manner != Manner::Alone => Delivery::Reprl,
            Profile { realms: Some(_), .. } if manner != Manner::Alone => Delivery::Realm,
            Profile { script: Some(_), .. } => Delivery::Loader,
            _ => Delivery::File,
        }
    }

    /// Whether the shell gets one script, and nothing of ours sees what that throws.
    pub fn is_one_script(self) -> bool {
        matches!(self, Delivery::Reprl | Delivery::File)
    }
}

/// The script that keeps a shell alive between programs.
pub(super) fn driver(realms: &str) -> String {
    format!("var MARK = {MARK:?};\n{realms}\n{}", include_str!("driver.js"))
}

/// A statement that has the profile's `script` run the text that this literal holds.
pub(crate) fn as_global_script(profile: &Profile, literal: &str) -> Option<String> {
    Some(steering::substituted(profile.script.as_ref()?, "source", literal) + ";\n")
}

/// The text that a shell gets for a request.
pub(super) struct Instrumenter<'a> {
    pub profile: &'a Profile,
    pub setup: &'a Setup,
    pub request: &'a Request,
    pub delivery: Delivery,
}

impl Instrumenter<'_> {
    pub fn text(&self) -> String {
        let scripts = self.scripts();
        match self.delivery {
            Delivery::Realm => ascii(&Value::from(scripts)) + "\n",
            Delivery::Loader => self.loader(&scripts),
            Delivery::Reprl | Delivery::File => scripts.concat(),
        }
    }

    /// For a shell that does not tell what a script has thrown: the program as the text of an `eval`,
    /// whose errors can be caught. That changes its scopes, so it is good only for a second look.
    pub fn text_that_catches(&self) -> String {
        let scripts = Instrumenter { delivery: Delivery::Loader, ..*self }.scripts();
        let runs = scripts[1..].iter().map(|it| format!("run({});", ascii(&Value::from(&**it))));
        format!(
            "{}\n(function (run) {{ try {{ {} }} catch (thrown) {{ $birdstrike.threw(thrown); }} }})\
             (this.eval || function (text) {{ Function(text)(); }});",
            scripts[0],
            String::from_iter(runs),
        )
    }

    fn loader(&self, scripts: &[String]) -> String {
        let run = |text: &str| {
            as_global_script(self.profile, &ascii(&Value::from(text))).unwrap_or_default()
        };
        let print = self.profile.print.iter().map(|print| {
            format!("{}.print = {print};\n", run("this").trim_end().trim_end_matches(';'))
        });
        format!(
            "{}{}try {{\n{}}} catch (thrown) {{ $birdstrike.threw(thrown); }}\n",
            String::from_iter(print),
            run(&scripts[0]),
            String::from_iter(scripts[1..].iter().map(|script| run(script))),
        )
    }

    /// The harness, the prelude and the program, or one script that holds them all.
    fn scripts(&self) -> Vec<String> {
        let scripts = self.request.scripts();
        let prelude = scripts.prelude.as_ref().map(|prelude| &*prelude.script.text);
        let text = &scripts.program.script.text;
        let instrument =
            |text: &str| with_tree(text, |tree| self.instrument(scripts.host, prelude, tree));
        // A text that we refuse gets the harness after the part that parses, which has its directives.
        instrument(text).unwrap_or_else(|| {
            let directive = ["'use strict'", "\"use strict\""]
                .iter()
                .filter_map(|it| Some(text.find(it)? + it.len()))
                .min();
            let end =
                directive.filter(|&end| with_tree(&text[..end], |it| it.is_empty()) == Some(true));
            let (start, rest) = text.split_at(end.unwrap_or(0));
            let mut scripts = instrument(start).expect("it has parsed");
            let last = scripts.pop().expect("there is a program");
            scripts.push(format!("{}{}{END}", last.trim_end_matches(END), without_hashbang(rest)));
            scripts
        })
    }

    fn instrument(&self, host: Parts, prelude: Option<&str>, tree: &Tree<'_>) -> Vec<String> {
        let (program, prelude) = (tree.program, prelude.map(without_hashbang));
        let mut globals = Globals::default();
        globals.add(tree);
        prelude.iter().for_each(|text| _ = with_tree(text, |tree| globals.add(tree)));
        // As a script of its own, the harness runs before anything is declared.
        if !self.delivery.is_one_script() {
            globals = Globals { mentioned: globals.mentioned, ..Globals::default() };
        }
        if let Some(name) = globals.hidden_builtin() {
            let line =
                Value::from(format!("{MARK}lacks a harness for a script that declares `{name}`"));
            return vec![format!("(typeof print === 'function' ? print : console.log)({line});")];
        }
        // V8's natives abort on the functions of asm.js.
        let steers = self.setup.steers && !program.source_text.contains("use asm");
        let texts = [program.source_text, prelude.as_deref().unwrap_or_default()];
        let harness = self.harness(host, &globals, texts, steers);
        let (first, opening) = match self.delivery.is_one_script() {
            true => (Vec::new(), format!("{harness}\n{}\n", prelude.unwrap_or_default())),
            false => ([harness].into_iter().chain(prelude).collect(), String::new()),
        };
        let mut edits = Edits::default();
        let hashbang = program.hashbang.as_ref().map(|hashbang| hashbang.span);
        let start = program.directives.last().map(|it| it.span).or(hashbang).map_or(0, |it| it.end);
        edits.insert(start, format!("\n;{opening};$birdstrike.parsed();"));
        hashbang.into_iter().for_each(|span| edits.replace(span, ""));
        if steers {
            self.steer(tree, start, &mut edits);
        }
        first.into_iter().chain([edits.apply(program.source_text) + END]).collect()
    }

    fn harness(&self, host: Parts, globals: &Globals, texts: [&str; 2], steers: bool) -> String {
        let Instrumenter { profile, delivery, .. } = *self;
        let mentions = |word| texts.iter().any(|text| text.contains(word));
        let function = |statement: &Option<String>| {
            let statement = statement.as_deref().filter(|_| steers);
            format!("function (f) {{ {} }}", statement.unwrap_or_default())
        };
        // The shell's functions that the profile calls have to stay. The host must not replace those
        // that steer, but does replace one that would tell the program its tier.
        let steering = [&profile.prepare, &profile.optimize, &profile.deoptimize];
        let tests = Vec::from_iter(self.tests().into_iter().map(|it| it.1));
        let list = |names: &BTreeSet<String>| {
            Value::from(format!(" {} ", Vec::from_iter(names.iter().map(String::as_str)).join(" ")))
        };
        format!(
            "{}.call(this, {MARK:?}, {{ steering: {}, measuring: {}, declared: {}, variables: {}, mentioned: {}, \
             inBlocks: {}, now: {}, random: {}, \
             prepare: {}, optimize: {}, lastRound: {LAST_ROUND}, hasDriver: {}, isServed: {}, host: {} }});",
            include_str!("harness.js"),
            words(steering.into_iter().flatten()),
            words(&tests),
            list(&globals.declared),
            list(&globals.variables),
            list(&globals.mentioned),
            list(&globals.in_blocks),
            if mentions("Date") { FIXED_TIME } else { 0 },
            mentions("random"),
            function(&profile.prepare),
            function(&profile.optimize),
            delivery == Delivery::Realm,
            profile.reprl.is_some() && self.request.manner != Manner::Alone,
            host.function().as_deref().unwrap_or("null"),
        )
    }

    /// The name and the test of each tier that this run looks for.
    fn tests(&self) -> Vec<(String, String)> {
        let tiers = self.profile.tiers_under(Some(&self.setup.words())).into_iter();
        let is_measuring = self.request.manner == Manner::MeasuringTiers;
        tiers.filter(|_| is_measuring).map(|tier| (tier.name, tier.test)).collect()
    }

    fn steer(&self, tree: &Tree<'_>, start: u32, edits: &mut Edits) {
        let Instrumenter { profile, setup, .. } = *self;
        let (watched, tests) = (steering::watched(tree.program), self.tests());
        for (index, (name, function)) in watched.iter().enumerate() {
            edits.insert(start, format!("$birdstrike.watch({name});"));
            let statements = function.body.as_ref().map_or(&[][..], |body| &body.statements);
            let Some(first) = statements.first() else { continue };
            for (tier, test) in &tests {
                let test =
                    steering::substituted(test, "f", &format!("$birdstrike.watched[{index}]"));
                let tier = Value::from(&**tier);
                edits.insert(
                    first.span().start,
                    format!(";if ({test}) $birdstrike.reached({tier});"),
                );
            }
            let deoptimizes = setup.deoptimizes && !setup.leaves_bodies_unedited;
            let middle = steering::middle(function).filter(|_| deoptimizes);
            if let Some((spelling, middle)) = profile.deoptimize.as_ref().zip(middle) {
                let code = format!(
                    ";if (++$birdstrike.deoptimizations % {PASSES_PER_DEOPT} === 0) {spelling};"
                );
                edits.insert(middle, code);
            }
        }
        // A program with natives of its own has chosen its moments.
        let steers_itself = tree.program.source_text.contains("0..$$OptimizeFunctionOnNextCall");
        if profile.prepare.is_none() && profile.optimize.is_none() || steers_itself {
            return;
        }
        for site in steering::sites(tree) {
            let call = match &site.callee {
                _ if site.is_in_a_function && setup.leaves_bodies_unedited => continue,
                Callee::Watched(index) => format!(";$birdstrike.hot({index});"),
                Callee::Parameter(name) => format!(";$birdstrike.hotIfWatched({name});"),
            };
            site.precede(&call, edits);
        }
    }
}

/// A hashbang is allowed only at the very start of a script.
pub(crate) fn without_hashbang(text: &str) -> String {
    format!("{}{text}", if text.starts_with("#!") { "//" } else { "" })
}

/// The identifiers in some code, as a string literal.
fn words<'a>(code: impl IntoIterator<Item = &'a String>) -> Value {
    let ends_word = |c: char| !c.is_alphanumeric() && !matches!(c, '$' | '_');
    Vec::from_iter(code.into_iter().flat_map(|text| text.split(ends_word))).join(" ").into()
}

/// JSON that reads the same in any encoding, and that is an ES5 literal too.
fn ascii(value: &Value) -> String {
    let mut text = String::new();
    for unit in value.to_string().encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte @ ..0x7f) => text.push(byte.into()),
            _ => text += &format!("\\u{unit:04x}"),
        }
    }
    text
}
