//! Puts the harness, and the engine's own ways to steer its tiers, into a program's text.
//!
//! The program stays one global script, and the harness goes after its directives. Wrapping it in a
//! function, a block or `eval` would change its scopes or its strictness.

use birdstrike_engine::FIXED_TIME;
use oxc_ast::ast::{CallExpression, Expression, Function, Program, Statement};
use oxc_ast_visit::{Visit, walk};
use oxc_span::GetSpan;
use oxc_syntax::scope::ScopeFlags;

use super::{IS_OPTIMIZED, MARK};
use crate::observe::Request;
use crate::observe::host::Parts;
use crate::settings::Profile;
use crate::syntax::{Edits, with_tree};

const END: &str = "\n;$birdstrike.ended();\n";

/// One run of an outside shell.
pub(super) struct Invocation {
    /// All but the file.
    pub command: Vec<String>,
    /// The file that keeps the shell alive between programs, if it can make realms.
    pub driver: Option<String>,
    /// The prelude and the program, with the harness in them. Without a driver they are one.
    pub scripts: Vec<String>,
}

impl Invocation {
    /// The run of a program under the flags with index `set`.
    pub fn new(profile: &Profile, set: usize, request: &Request) -> Invocation {
        let driver =
            |realms| format!("var MARK = {MARK:?};\n{realms}\n{}", include_str!("driver.js"));
        let scripts = request.scripts();
        let prelude = scripts.prelude.as_ref().map(|prelude| &*prelude.script.text);
        let text = &scripts.program.script.text;
        let instrument = |text: &str| {
            with_tree(text, |tree| instrument(profile, set, scripts.host, prelude, tree.program))
        };
        // A text that we refuse gets the harness after the part that parses, which has its directives.
        let scripts = instrument(text).unwrap_or_else(|| {
            let directive = ["'use strict'", "\"use strict\""]
                .iter()
                .filter_map(|it| Some(text.find(it)? + it.len()))
                .min();
            let end =
                directive.filter(|&end| with_tree(&text[..end], |it| it.is_empty()) == Some(true));
            let (start, rest) = text.split_at(end.unwrap_or(0));
            let mut scripts = instrument(start).expect("it has parsed");
            let last = scripts.pop().expect("there is a program");
            let comment = if rest.starts_with("#!") { "//" } else { "" };
            scripts.push(format!("{}{comment}{rest}{END}", last.trim_end_matches(END)));
            scripts
        });
        let command = [&profile.command, profile.flags(set)].concat();
        Invocation { command, driver: profile.realms.as_ref().map(driver), scripts }
    }
}

fn instrument(
    profile: &Profile,
    set: usize,
    host: Parts,
    prelude: Option<&str>,
    program: &Program<'_>,
) -> Vec<String> {
    // The prelude may not come first in its script, where alone a hashbang is allowed.
    let comment = |text: &str| if text.starts_with("#!") { "//" } else { "" };
    let prelude = prelude.map(|text| format!("{}{text}", comment(text)));
    let harness = harness(profile, set, host, program, prelude.as_deref().unwrap_or_default());
    let (first, opening) = match prelude {
        prelude if profile.realms.is_some() => {
            ([harness].into_iter().chain(prelude).collect(), String::new())
        }
        prelude => (Vec::new(), format!("{harness}\n{}\n", prelude.unwrap_or_default())),
    };
    let mut edits = Edits::default();
    let hashbang = program.hashbang.as_ref().map(|hashbang| hashbang.span);
    let start = program.directives.last().map(|it| it.span).or(hashbang).map_or(0, |it| it.end);
    edits.insert(start, format!("\n;{opening};$birdstrike.parsed();"));
    hashbang.into_iter().for_each(|span| edits.replace(span, ""));
    if set > 0 {
        steer(profile, program, set > 1 || profile.optimized.len() == 1, &mut edits);
    }
    let last = edits.apply(program.source_text) + END;
    let is_optimized = profile.is_optimized.as_deref().filter(|_| set > 0).unwrap_or("true");
    let last = last.replace(IS_OPTIMIZED, is_optimized);
    first.into_iter().chain([last]).collect()
}

fn harness(
    profile: &Profile,
    set: usize,
    host: Parts,
    program: &Program<'_>,
    prelude: &str,
) -> String {
    let mentions = |word| program.source_text.contains(word) || prelude.contains(word);
    let function = |statement: &Option<String>| {
        format!("function (f) {{ {} }}", statement.as_deref().filter(|_| set > 0).unwrap_or(""))
    };
    // The shell's functions that the profile calls have to stay. The host must not replace those
    // that steer, but does replace one that would tell the program its tier.
    let words = |spellings: &[&Option<String>]| {
        let ends_word = |c: char| !c.is_alphanumeric() && !matches!(c, '$' | '_');
        let words = spellings.iter().copied().flatten().flat_map(|text| text.split(ends_word));
        serde_json::Value::from(Vec::from_iter(words).join(" "))
    };
    let declared = declared_functions(program).filter_map(|function| function.name());
    // In a realm the harness is a script of its own, and runs before anything is declared.
    let declared = declared.filter(|_| profile.realms.is_none());
    let declared = Vec::from_iter(declared.map(|name| name.as_str())).join(" ");
    format!(
        "{}.call(this, {MARK:?}, {{ steering: {}, probing: {}, declared: {}, now: {}, random: {}, prepare: {}, \
         optimize: {}, hasDriver: {}, host: {} }});",
        include_str!("harness.js"),
        words(&[&profile.prepare, &profile.optimize, &profile.deoptimize]),
        words(&[&profile.is_optimized]),
        serde_json::Value::from(declared),
        if mentions("Date") { FIXED_TIME } else { 0 },
        mentions("random"),
        function(&profile.prepare),
        function(&profile.optimize),
        profile.realms.is_some(),
        host.function().as_deref().unwrap_or("null"),
    )
}

fn declared_functions<'a>(program: &'a Program<'a>) -> impl Iterator<Item = &'a Function<'a>> {
    program.body.iter().filter_map(|statement| match statement {
        Statement::FunctionDeclaration(function) => Some(&**function),
        _ => None,
    })
}

/// Lets the harness see each call that the script makes of its own functions. If it `deoptimizes`,
/// every seventh pass through the middle of one of them does so.
fn steer(profile: &Profile, program: &Program<'_>, deoptimizes: bool, edits: &mut Edits) {
    struct Calls<'a>(Vec<&'a str>, &'a mut Edits);

    impl<'a> Visit<'a> for Calls<'_> {
        fn visit_function(&mut self, _: &Function<'a>, _: ScopeFlags) {}

        fn visit_arrow_function_expression(
            &mut self,
            _: &oxc_ast::ast::ArrowFunctionExpression<'a>,
        ) {
        }

        fn visit_call_expression(&mut self, call: &CallExpression<'a>) {
            if let Expression::Identifier(callee) = &call.callee
                && self.0.contains(&callee.name.as_str())
            {
                self.1.replace(callee.span, format!("$birdstrike.hot({})", callee.name));
            }
            walk::walk_call_expression(self, call);
        }
    }

    if profile.optimize.is_some() {
        let names = declared_functions(program).filter_map(|it| Some(it.name()?.as_str()));
        Calls(names.collect(), edits).visit_program(program);
    }
    // The text of a function is specified, and this changes it.
    let may_show_text = program.source_text.contains("toString");
    if let Some(spelling) = profile.deoptimize.as_ref().filter(|_| deoptimizes && !may_show_text) {
        let bodies = declared_functions(program).filter_map(|function| function.body.as_ref());
        for statements in bodies.map(|body| &body.statements).filter(|all| all.len() > 3) {
            let middle = statements[statements.len() / 2].span().start;
            edits.insert(
                middle,
                format!(";if (++$birdstrike.deoptimizations % 7 === 0) {spelling};"),
            );
        }
    }
}
