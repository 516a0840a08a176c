//! Programs leave nothing out: no syntax, bytecode, builtin, operator, rule or reason for a deopt.

use std::collections::BTreeSet;

use birdstrike_bytecode::{CompileOptions, FunctionCode, Source, compile_script};
use birdstrike_engine::{BackEnd, Engine, Options, Tier, deopt_reasons, rewrites};
use birdstrike_generator::internal::{Recipe, builtins, helper_names, module_by_recipe};
use birdstrike_generator::program_for_seed;
use birdstrike_syntax::tree::with_lenient_tree;
use oxc_ast::AstKind;

use crate::running::{Lines, printed};

const PROGRAMS: u64 = 3000;

/// oxc's nodes for standard JavaScript.
const SYNTAX: &str = "Program IdentifierName IdentifierReference BindingIdentifier LabelIdentifier \
    ThisExpression ArrayExpression Elision ObjectExpression ObjectProperty TemplateLiteral \
    TaggedTemplateExpression TemplateElement ComputedMemberExpression StaticMemberExpression \
    PrivateFieldExpression CallExpression NewExpression ImportMeta NewTarget SpreadElement \
    UpdateExpression UnaryExpression BinaryExpression PrivateInExpression LogicalExpression \
    ConditionalExpression AssignmentExpression ArrayAssignmentTarget ObjectAssignmentTarget \
    AssignmentTargetRest AssignmentTargetWithDefault AssignmentTargetPropertyIdentifier \
    AssignmentTargetPropertyProperty SequenceExpression Super AwaitExpression ChainExpression \
    Directive Hashbang BlockStatement VariableDeclaration VariableDeclarator EmptyStatement \
    ExpressionStatement IfStatement DoWhileStatement WhileStatement ForStatement ForInStatement \
    ForOfStatement ContinueStatement BreakStatement ReturnStatement WithStatement SwitchStatement \
    SwitchCase LabeledStatement ThrowStatement TryStatement CatchClause CatchParameter \
    DebuggerStatement AssignmentPattern ObjectPattern BindingProperty ArrayPattern \
    BindingRestElement Function FormalParameters FormalParameter FormalParameterRest FunctionBody \
    ArrowFunctionExpression YieldExpression Class ClassBody MethodDefinition PropertyDefinition \
    PrivateIdentifier StaticBlock ImportExpression ImportDeclaration ExportFromDeclaration \
    ExportAllDeclaration ExportDeclaration ExportNamedDeclaration ExportDefaultDeclaration \
    ExportSpecifier BooleanLiteral NullLiteral NumericLiteral StringLiteral BigIntLiteral \
    RegExpLiteral";

/// What is left out on purpose, and why.
const EXCUSED: &[(&str, &str)] = &[
    (
        "ImportDeclaration ExportFromDeclaration ExportAllDeclaration",
        "they are in the texts of `data:` URLs, where this test does not look",
    ),
    ("string-too-long", "the limit is open"),
    (
        "Start End Loop Merge IfTrue IfFalse Terminate EffectPhi Replaced FrameState ObjectState VirtualObject WithObjects Constant IntConstant FloatConstant External Shape DoubleHole",
        "a listing gives them no line, so this test cannot see them",
    ),
    ("ForcedDeoptSite LogFrame", "only stress flags make them"),
    ("CallNative", "only the JIT makes it, after the last listing"),
    ("Hashbang", "a finding's header goes in front of the program"),
];

/// Operators that a listing names by their parameter, each with one such name.
const SPELLINGS: &[(&str, &str)] = &[
    ("Number", "NumberAdd"),
    ("NumberCompare", "NumberLess"),
    ("StringCompare", "StringLess"),
    ("CheckedInt32", "CheckedInt32Add"),
    ("TruncatedDivision", "TruncatedInt32Remainder"),
    ("Int", "Int32Add"),
    ("IntCompare", "Int32Equal"),
    ("IntWithoutOverflow", "Int32AddOrDeoptimize"),
    ("Float", "Float64Add"),
    ("UnaryFloat", "Float64Abs"),
    ("FloatCompare", "Float64Less"),
    ("Convert", "Int32ToFloat64"),
];

/// The engine's functions and getters that no signature names, and why.
const UNCALLED: &[(&str, &str)] = &[
    (
        "globalThis.eval globalThis.Function globalThis.Proxy globalThis.SharedArrayBuffer",
        "productions of their own call them",
    ),
    ("globalThis.Iterator", "it can only be extended"),
    ("Iterator.zip Iterator.zipKeyed", "no juror has them"),
    ("globalThis.print Date.now Math.random", "the host decides what they do"),
    (
        "Function.prototype.toString Function.prototype.arguments Function.prototype.caller Error.prototype.stack Date.prototype.toString Date.prototype.toTimeString Date.prototype.@toPrimitive Atomics.wait Atomics.waitAsync Atomics.isLockFree",
        "their results are open",
    ),
];

/// Lists the functions and getters of the globals and their prototypes.
const LIST_BUILTINS: &str = r#"
    const Typed = Object.getPrototypeOf(Int8Array);
    const holders = [["globalThis", globalThis], ["Int16Array", Typed], ["%TypedArray%.prototype", Typed.prototype],
      ["%Generator%.prototype", Object.getPrototypeOf(function* () {}).prototype],
      ["%AsyncGenerator%.prototype", Object.getPrototypeOf(async function* () {}).prototype]];
    for (const name of Object.getOwnPropertyNames(globalThis).filter((name) => /^[A-Z]/.test(name))) {
      holders.push([name, globalThis[name]], [name + ".prototype", globalThis[name]?.prototype]);
    }
    for (const [name, holder] of holders.filter(([, holder]) => Object(holder) === holder)) {
      for (const key of Reflect.ownKeys(holder)) {
        const { value, get } = Object.getOwnPropertyDescriptor(holder, key);
        const isPlumbing = [Symbol.species, Symbol.toStringTag, "constructor", "prototype"].includes(key);
        // Locales and the legacy statics of RegExp are open. A production makes the typed arrays.
        const isLeftOut = /^\$|ocale/.test(String(key)) && name !== "Object.prototype" || name === "RegExp" && get || value?.BYTES_PER_ELEMENT;
        if (typeof (get ?? value) === "function" && !isPlumbing && !isLeftOut) {
          print(name + "." + (typeof key === "symbol" ? "@" + key.description.slice(7) : key));
        }
      }
    }"#;

fn names(table: &[(&'static str, &str)]) -> BTreeSet<String> {
    table.iter().flat_map(|row| row.0.split(' ')).map(str::to_owned).collect()
}

/// The variants of an enum, from the source that declares them one to a line.
fn variants<'s>(source: &'s str, opening: &str) -> impl Iterator<Item = &'s str> {
    let body = source.split_once(opening).unwrap().1.split_once("\n}").unwrap().0;
    let rows = body.lines().filter_map(|line| line.strip_prefix("    "));
    rows.filter(|row| row.starts_with(char::is_uppercase)).map(first_word)
}

fn first_word(text: &str) -> &str {
    text.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default()
}

/// Fails unless the programs have all of `wanted` between them. `tick_off` removes what one has.
fn assert_covered(
    wanted: impl IntoIterator<Item = String>,
    tick_off: impl Fn(u64, &mut BTreeSet<String>),
) {
    let (mut missing, excused) = (BTreeSet::from_iter(wanted), names(EXCUSED));
    missing.retain(|it| !excused.contains(&it.replace(' ', "-")));
    assert!(missing.len() > 40, "{missing:?}");
    for seed in 0..PROGRAMS {
        tick_off(seed, &mut missing);
        if seed % 100 == 99 {
            println!("after {} programs: {missing:?}", seed + 1);
        }
        if missing.is_empty() {
            return println!("{} programs were enough", seed + 1);
        }
    }
    panic!("no program has {missing:?}");
}

#[test]
fn the_table_of_signatures_is_the_engine_s_library() {
    let engine = BTreeSet::from_iter(printed(LIST_BUILTINS));
    let table = BTreeSet::from_iter(builtins().map(|(holder, name)| format!("{holder}.{name}")));
    let is_typed_array =
        |name: &&String| name.starts_with("globalThis.") && name.ends_with("Array");
    assert_eq!(table.difference(&engine).find(|name| !is_typed_array(name)), None);
    assert_eq!(&engine - &table, names(UNCALLED));
}

#[test]
fn programs_have_all_syntax_and_name_every_builtin() {
    let builtins = builtins().map(|(_, name)| name.trim_start_matches('@'));
    assert_covered(SYNTAX.split(' ').chain(builtins).map(str::to_owned), |seed, missing| {
        let program = if seed % 20 == 0 {
            module_by_recipe(seed, Recipe::default())
        } else {
            program_for_seed(seed)
        };
        let tick_off = |kind: AstKind| {
            missing.remove(&format!("{:?}", kind.ty()));
            match kind {
                AstKind::IdentifierName(it) => missing.remove(it.name.as_str()),
                AstKind::IdentifierReference(it) => missing.remove(it.name.as_str()),
                _ => false,
            };
        };
        with_lenient_tree(&program, |tree| tree.kinds().for_each(tick_off)).unwrap();
    });
}

#[test]
fn programs_have_every_bytecode() {
    fn tick_off(code: &FunctionCode, missing: &mut BTreeSet<String>) {
        code.instructions.iter().for_each(|it| _ = missing.remove(first_word(&format!("{it:?}"))));
        code.functions.iter().for_each(|inner| tick_off(inner, missing));
    }
    let instructions = include_str!("../../../../engine/bytecode/src/instruction.rs");
    assert_covered(
        variants(instructions, "pub enum Instruction {").map(str::to_owned),
        |seed, missing| {
            let source = Source::new("test.js", program_for_seed(seed).as_str());
            let script = compile_script(source.into(), CompileOptions::default()).unwrap();
            tick_off(&script.code, missing);
        },
    );
}

#[test]
fn programs_reach_every_operator_rule_and_reason_for_a_deopt() {
    let [common, js, simplified, machine] = [
        include_str!("../../../../engine/optimizer/src/ir/operator/mod.rs"),
        include_str!("../../../../engine/optimizer/src/ir/operator/js.rs"),
        include_str!("../../../../engine/optimizer/src/ir/operator/simplified.rs"),
        include_str!("../../../../engine/optimizer/src/ir/operator/machine.rs"),
    ]
    .map(|table| variants(table, "\noperators! {"));
    let js = js.map(|name| &*format!("Js{name}").leak());
    let common = common.filter(|name| !["Js", "Simplified", "Machine"].contains(name));
    let operators = common.chain(js).chain(simplified).chain(machine);
    let spell = |name| SPELLINGS.iter().find(|row| row.0 == name).map_or(name, |row| row.1);
    let operators = BTreeSet::from_iter(operators.map(spell));
    let wanted =
        operators.iter().copied().chain(rewrites().map(|it| it.name)).chain(deopt_reasons());
    assert_covered(wanted.map(str::to_owned), |seed, missing| {
        let program = program_for_seed(seed);
        let mut options = Options::default();
        (options.eager, options.keep_code, options.back_end) = (true, 16, Some(BackEnd::Direct));
        // Once the middle tier has shown all that it has, the optimizing one gets every program.
        let mut forward = rewrites().filter(|rule| rule.phase == "forward-pass");
        if seed % 8 == 3 && forward.any(|rule| missing.contains(rule.name)) {
            options.max_tier = Tier::Middle;
        }
        if seed % 8 == 7 && missing.iter().any(|it| it.starts_with("Count")) {
            options.stress_tiering = Some(seed as u32);
        }
        options.never_compile =
            helper_names(&program).iter().map(|&name| name.to_owned()).collect();
        options.max_steps = Some(100_000);
        // As in a campaign, some runs have misleading feedback or none, or do without a rule.
        options.stress_feedback = (seed % 4 == 0).then_some(seed as u32);
        options.always_compile = seed % 8 == 1;
        options.use_ic = seed % 8 != 5;
        if seed % 4 == 2 {
            options.disabled = vec!["allocate-inline".to_owned(), "allocate-rest".to_owned()];
        } else if seed % 16 == 9 || seed % 16 == 15 {
            options.disabled =
                vec!["remove-type-check".to_owned(), "remove-overflow-check".to_owned()];
        }
        options.record_compilations = missing.iter().any(|it| operators.contains(&it[..]));
        let mut engine = Engine::new(options, Lines::default());
        let _ = engine.run("test.js", &program);
        let events = engine.events();
        missing.retain(|it| {
            !events.rewrites.contains_key(&it[..]) && !events.deopt_reasons.contains_key(&it[..])
        });
        for (_, listing) in engine.take_compilations().iter().flat_map(|it| &it.phases) {
            for line in listing.blocks.iter().flat_map(|block| &block.lines) {
                missing
                    .remove(first_word(line.text.split_once(" = ").map_or(&line.text, |it| it.1)));
            }
        }
    });
}
