//! Programs for engines that lack a part of the language.

use std::collections::BTreeSet;

use birdstrike_generator::internal::{Dialect, Mutator, Recipe, find_lacks, program_by_recipe};
use birdstrike_syntax::tree::with_lenient_tree;
use oxc_ast::AstKind;

use crate::programs::assert_valid;

/// Each generated program, and a mutant of it.
fn programs(lacks: &[&str], count: u64) -> impl Iterator<Item = String> {
    let names = Vec::from_iter(lacks.iter().map(|&name| name.to_owned()));
    let recipe = Recipe { dialect: Dialect::lacking(&names).unwrap(), ..Recipe::default() };
    (0..count).flat_map(move |seed| {
        let program = program_by_recipe(seed, recipe);
        let mutant = (seed % 8 == 0).then(|| {
            Mutator::new(seed, recipe).mutate(&program, &program, crate::running::interpret)
        });
        [program].into_iter().chain(mutant)
    })
}

/// The syntax that ES5 does not have, and the globals and methods that are named.
fn vocabulary(programs: impl Iterator<Item = String>) -> BTreeSet<String> {
    let mut words = BTreeSet::new();
    for program in programs {
        assert_valid(&program);
        // The prelude asks before it uses anything new.
        let program = program.replace(include_str!("../../src/prelude.js"), "");
        with_lenient_tree(&program, |tree| {
            words.extend(tree.kinds().filter_map(word).map(str::to_owned))
        })
        .unwrap();
    }
    words
}

fn word(kind: AstKind<'_>) -> Option<&str> {
    Some(match kind {
        AstKind::IdentifierReference(it) => it.name.as_str(),
        AstKind::StaticMemberExpression(it) => it.property.name.as_str(),
        AstKind::ArrayPattern(_) | AstKind::ObjectPattern(_) | AstKind::SpreadElement(_) => {
            "<pattern>"
        }
        AstKind::ArrowFunctionExpression(_) => "<arrow>",
        AstKind::AwaitExpression(_) => "<await>",
        AstKind::ChainExpression(_) => "<chain>",
        AstKind::Class(_) => "<class>",
        AstKind::ForOfStatement(_) => "<for-of>",
        AstKind::TemplateLiteral(_) => "<template>",
        AstKind::YieldExpression(_) => "<yield>",
        AstKind::BinaryExpression(it) if it.operator.as_str() == "**" => "<power>",
        AstKind::LogicalExpression(it) if it.operator.is_coalesce() => "<coalesce>",
        AstKind::AssignmentExpression(it) if it.operator.is_logical() => "<logical assignment>",
        AstKind::FormalParameter(it) if it.initializer.is_some() => "<default>",
        AstKind::ObjectProperty(it) if it.method || it.computed || it.shorthand => "<property>",
        AstKind::VariableDeclaration(it) if !it.kind.is_var() => "<lexical>",
        _ => return None,
    })
}

const NEWER_LIBRARY: &str = "Reflect Symbol Proxy Map Promise BigInt DataView Int8Array Int32Array \
    globalThis is of assign entries values flat flatMap at fill includes findIndex imul trunc sign fround \
    clz32 isInteger setPrototypeOf";

#[test]
fn an_engine_without_es2015_gets_es5() {
    let is_newer =
        |word: &String| word.starts_with('<') || NEWER_LIBRARY.split(' ').any(|it| it == word);
    let newer =
        |lacks| Vec::from_iter(vocabulary(programs(lacks, 400)).into_iter().filter(is_newer));
    assert!(newer(&[]).len() >= 36, "{:?}", newer(&[]));
    assert_eq!(newer(&["es2015"]), [""; 0]);
}

#[test]
fn only_what_is_named_is_left_out() {
    let words = vocabulary(programs(&["classes", "proxies", "typed-arrays", "es2021"], 400));
    for missing in ["<class>", "Proxy", "Int8Array", "DataView", "<logical assignment>", "at"] {
        assert!(!words.contains(missing), "{missing}");
    }
    for present in ["<pattern>", "<yield>", "<await>", "<chain>", "Symbol", "Reflect"] {
        assert!(words.contains(present), "{present}");
    }
}

#[test]
fn probing_finds_nothing_missing_in_our_engine_and_then_what_was_deleted() {
    let lacks_after = |change: &str| {
        find_lacks(|script| Ok::<_, ()>(crate::running::interpret(&format!("{change};{script}"))))
    };
    assert_eq!(lacks_after(""), Ok(Vec::new()));
    let lacks = lacks_after("delete Proxy.revocable; delete Array.prototype.findLast").unwrap();
    assert_eq!(lacks, ["proxies", "Array.prototype.findLast"]);
    assert_eq!(lacks_after("delete Object.hasOwn").unwrap(), ["es2022"]);
    let words = vocabulary(programs(&["Array.prototype.toSpliced"], 400));
    assert!(words.contains("toReversed") && !words.contains("toSpliced"));
}

#[test]
fn an_unknown_name_is_refused_with_the_known_ones() {
    let error = Dialect::lacking(&["proxy".to_owned()]).unwrap_err();
    assert!(error.contains("`proxy`") && error.contains("proxies"), "{error}");
}
