//! What a program does, apart from its names, its values and its way of showing a result.
//!
//! `try { new ArrayBuffer().transfer(); print(0); } catch {}` has the operations `ArrayBuffer` and
//! `transfer`. Variables, plain functions, calls, branches and `catch` are left out, since a
//! reduction keeps them only to carry a value to `print`. So are counters and builtins such as
//! `JSON.stringify`, unless the program has nothing else.

use std::collections::BTreeSet;

use birdstrike_oracle::Header;
use birdstrike_syntax::tree::{Tree, with_tree};
use oxc_ast::AstKind;
use oxc_ast::ast::{
    BinaryExpression, BinaryOperator, Expression, MemberExpression, MethodDefinitionKind,
    PropertyKey, PropertyKind, RegExpFlags, RegExpLiteral, UnaryOperator,
};
use oxc_span::{GetSpan, Span};

pub(crate) type Operations = BTreeSet<String>;

/// Values, ways to show them, and the namespaces whose methods tell more than they do.
const SILENT_NAMES: [&str; 13] = [
    "print",
    "console",
    "log",
    "is",
    "undefined",
    "NaN",
    "Infinity",
    "Object",
    "Reflect",
    "Math",
    "Symbol",
    "prototype",
    "name",
];

/// These mostly pass a value on, or show it.
const CARRIERS: [&str; 9] = [
    "typeof",
    "JSON",
    "stringify",
    "index",
    "apply",
    "push",
    "ownKeys",
    "getOwnPropertyDescriptor",
    "value",
];

/// A fault in when an object is converted shows through any of the three methods.
const CONVERSION: &str = "a conversion";

pub(crate) fn operations(source: &str) -> Operations {
    let of_tree = |tree: &Tree| {
        let own_keys: BTreeSet<&str> = tree.kinds().filter_map(key_defined_by).collect();
        let headers: Vec<Span> = tree.kinds().filter_map(loop_header).collect();
        let (mut telling, mut faint) = (Operations::new(), Operations::new());
        for kind in tree.kinds() {
            let Some(name) = construct(kind).or_else(|| builtin_named_by(tree, kind, &own_keys))
            else {
                continue;
            };
            let counts_a_loop = headers.iter().any(|header| header.contains_inclusive(kind.span()));
            let list = if counts_a_loop || tests_a_counter(kind) || CARRIERS.contains(&name) {
                &mut faint
            } else {
                &mut telling
            };
            list.insert(name.to_owned());
        }
        let patterns = tree.kinds().filter_map(AstKind::as_reg_exp_literal);
        telling.extend(patterns.flat_map(pattern_features).map(str::to_owned));
        if telling.is_empty() { faint } else { telling }
    };
    // Where the failure is that an engine accepts it, its words have to do.
    let words = |_| Header::detach(source).split_whitespace().map(str::to_owned).collect();
    with_tree(source, of_tree).unwrap_or_else(words)
}

/// The parts of a pattern for which an engine has code of their own.
fn pattern_features(literal: &RegExpLiteral) -> impl Iterator<Item = &'static str> {
    let (pattern, flags) = (literal.regex.pattern.text.as_str(), literal.regex.flags);
    let has = |parts: &[&str]| parts.iter().any(|part| pattern.contains(part));
    let features = [
        ("a backreference", has(&["\\1", "\\2", "\\k<"])),
        ("a lookbehind", has(&["(?<=", "(?<!"])),
        ("a Unicode property", has(&["\\p{", "\\P{"])),
        ("a repeated group", has(&[")*", ")+", ")?", "){"])),
        ("ignoring case", flags.contains(RegExpFlags::I)),
    ];
    features.into_iter().filter_map(|(name, is_there)| is_there.then_some(name))
}

/// Such as `i < 2` or `due-- === 0`.
fn tests_a_counter(kind: AstKind<'_>) -> bool {
    let Some(test) = kind.as_binary_expression() else { return false };
    matches!(test.operator, BinaryOperator::LessThan | BinaryOperator::StrictEquality)
        && matches!(test.left, Expression::Identifier(_) | Expression::UpdateExpression(_))
        && [0.0, 1.0, 2.0, 3.0].into_iter().any(|count| test.right.is_number_value(count))
}

fn loop_header(kind: AstKind<'_>) -> Option<Span> {
    let statement = kind.as_for_statement()?;
    Some(Span::new(statement.span.start, statement.body.span().start))
}

fn key_defined_by(kind: AstKind<'_>) -> Option<&str> {
    let key = match kind {
        AstKind::ObjectProperty(it) => &it.key,
        AstKind::MethodDefinition(it) => &it.key,
        AstKind::PropertyDefinition(it) => &it.key,
        AstKind::StringLiteral(it) => return Some(it.value.as_str()),
        _ => return None,
    };
    match key {
        PropertyKey::StaticIdentifier(it) => Some(it.name.as_str()),
        _ => None,
    }
}

/// A global or a property that the program uses and does not define.
fn builtin_named_by<'a>(
    tree: &Tree<'a>,
    kind: AstKind<'a>,
    own_keys: &BTreeSet<&str>,
) -> Option<&'a str> {
    let name = match kind {
        AstKind::IdentifierReference(it) => {
            let reference = tree.semantic.scoping().get_reference(it.reference_id());
            reference.symbol_id().is_none().then_some(it.name.as_str())?
        }
        // Engines implement most of its methods as one.
        AstKind::StaticMemberExpression(it) if it.object.is_specific_id("Atomics") => return None,
        AstKind::StaticMemberExpression(it) => {
            Some(it.property.name.as_str()).filter(|name| !own_keys.contains(name))?
        }
        _ => return None,
    };
    let is_typed_array =
        name.strip_suffix("Array").is_some_and(|it| it.ends_with(char::is_numeric));
    // Programs make up short names, such as `a` and `p1`.
    let is_made_up = name.len() <= 2 && !matches!(name, "at" | "of");
    match name {
        _ if is_typed_array => Some("a typed array"),
        _ if sets_part_of_a_date(name) => Some("a date's setter"),
        "toPrimitive" => Some(CONVERSION),
        _ if is_made_up || SILENT_NAMES.contains(&name) => None,
        _ => Some(name),
    }
}

/// Engines implement these as one.
fn sets_part_of_a_date(name: &str) -> bool {
    const PARTS: [&str; 8] =
        ["Year", "FullYear", "Month", "Date", "Hours", "Minutes", "Seconds", "Milliseconds"];
    name.strip_prefix("set").is_some_and(|part| PARTS.contains(&part.trim_start_matches("UTC")))
}

fn construct(kind: AstKind<'_>) -> Option<&str> {
    Some(match kind {
        AstKind::BinaryExpression(it) => return binary(it),
        // Any operator would do, as it is the key that is read twice or too late.
        AstKind::UpdateExpression(it) if is_element(it.argument.as_member_expression()) => {
            "an updated element"
        }
        AstKind::AssignmentExpression(it)
            if !it.operator.is_assign() && is_element(it.left.as_member_expression()) =>
        {
            "an updated element"
        }
        AstKind::AssignmentExpression(it) if it.operator.is_logical() => it.operator.as_str(),
        AstKind::AssignmentExpression(it) => it.operator.to_binary_operator()?.as_str(),
        AstKind::LogicalExpression(it) => it.operator.as_str(),
        AstKind::UnaryExpression(it) => match it.operator {
            UnaryOperator::UnaryNegation if is_number(&it.argument) => return None,
            UnaryOperator::UnaryNegation => "unary -",
            UnaryOperator::UnaryPlus => "unary +",
            other => other.as_str(),
        },
        AstKind::ObjectProperty(it) => match (it.kind, key_defined_by(kind)) {
            (PropertyKind::Get, _) | (_, Some("get")) => "a getter",
            (PropertyKind::Set, _) | (_, Some("set")) => "a setter",
            (_, Some("valueOf" | "toString")) => CONVERSION,
            (_, Some(hook @ ("then" | "__proto__"))) => hook,
            _ => return None,
        },
        AstKind::MethodDefinition(it) if it.kind == MethodDefinitionKind::Get => "a getter",
        AstKind::MethodDefinition(it) if it.kind == MethodDefinitionKind::Set => "a setter",
        AstKind::Function(it) if it.generator => "a generator",
        AstKind::Function(it) if it.r#async => "async",
        AstKind::ArrowFunctionExpression(it) if it.r#async => "async",
        AstKind::FormalParameter(it) if it.initializer.is_some() => "a default",
        AstKind::AssignmentPattern(_) => "a default",
        AstKind::VariableDeclaration(it) if it.kind.is_using() => "using",
        AstKind::YieldExpression(it) if it.delegate => "yield*",
        AstKind::TryStatement(it) if it.finalizer.is_some() => "finally",
        AstKind::Directive(it) if it.is_use_strict() => "use strict",
        AstKind::ArrayPattern(_) | AstKind::ArrayAssignmentTarget(_) => "an array pattern",
        AstKind::ObjectPattern(_) | AstKind::ObjectAssignmentTarget(_) => "an object pattern",
        AstKind::SpreadElement(_) | AstKind::BindingRestElement(_) => "...",
        AstKind::AwaitExpression(_) => "await",
        AstKind::BigIntLiteral(_) => "BigInt",
        AstKind::ChainExpression(_) => "?.",
        AstKind::Class(_) => "class",
        AstKind::Elision(_) => "a hole",
        AstKind::ForInStatement(_) => "for-in",
        AstKind::ForOfStatement(_) => "for-of",
        AstKind::ImportDeclaration(_) | AstKind::ImportExpression(_) => "import",
        AstKind::LabeledStatement(_) => "a label",
        AstKind::PrivateIdentifier(_) => "a private name",
        AstKind::PropertyDefinition(_) => "a field",
        AstKind::RegExpLiteral(_) => "RegExp",
        AstKind::StaticBlock(_) => "a static block",
        AstKind::Super(_) => "super",
        AstKind::SwitchStatement(_) => "switch",
        AstKind::TemplateLiteral(_) => "a template",
        AstKind::WithStatement(_) => "with",
        _ => return None,
    })
}

fn binary<'a>(expression: &BinaryExpression<'a>) -> Option<&'a str> {
    let writes = |operand: &Expression| {
        matches!(operand, Expression::AssignmentExpression(_) | Expression::UpdateExpression(_))
    };
    let BinaryExpression { left, operator, right, .. } = expression;
    match operator {
        // What matters there is the order of evaluation, with any operator.
        _ if writes(left) || writes(right) => Some("a write in an operand"),
        // `1 / x` shows the sign of a zero.
        BinaryOperator::Division if left.is_number_value(1.0) => None,
        _ => Some(operator.as_str()),
    }
}

fn is_element(target: Option<&MemberExpression>) -> bool {
    target.is_some_and(MemberExpression::is_computed)
}

fn is_number(expression: &Expression) -> bool {
    expression.is_literal() || expression.is_specific_id("Infinity")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listed(source: &str) -> String {
        Vec::from_iter(operations(source)).join(", ")
    }

    #[test]
    fn names_values_and_ways_to_show_a_result_do_not_count() {
        for source in [
            "print(Object.is(0 / -1, 0));",
            "for (let i = 0; i < 9; i++) print(typeof i, 1 / (i / -7));",
            "function divide(a, b) { return a / b; } try { print(divide(0, -1)); } catch {}",
            "var box = { value: 0 }; box.value /= -1; print(box.value);",
        ] {
            assert_eq!(listed(source), "/", "{source}");
        }
    }

    #[test]
    fn builtins_and_constructs_count() {
        assert_eq!(listed("print(new Int8Array(2).fill(1));"), "a typed array, fill");
        assert_eq!(
            listed("for (const [a] of b) delete a.length;"),
            "an array pattern, delete, for-of, length"
        );
        assert_eq!(listed("let x; print(x - (x = 0), x * x++);"), "a write in an operand");
        for source in ["0[{ toString() {} }]++;", "0[{ [Symbol.toPrimitive]() {} }] ||= 1;"] {
            assert_eq!(listed(source), "a conversion, an updated element");
        }
        assert_eq!(listed("print(JSON.stringify(/(a)\\1/))"), "RegExp, a backreference");
        assert_eq!(listed("let log; if (n-- === 0) log.push(d.setUTCHours());"), "a date's setter");
        assert_eq!(listed("let let"), "let");
    }
}
