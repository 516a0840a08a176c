//! Ways around faults of QuickJS itself.
//!
//! A referee that errs cannot clear our engine where boa errs too, and each such program would be
//! a false finding. No repair looks at what our engine does.

use std::borrow::Cow;

use oxc_allocator::Allocator;
use oxc_ast::ast::{
    BinaryExpression, ContinueStatement, ForStatement, ForStatementInit, ObjectPropertyKind,
    SpreadElement, Statement,
};
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};

use crate::natives::{self, Edit};
use crate::text::may_use_bigints;

/// An equivalent program, which QuickJS gets right.
pub(super) fn repaired(source: &str) -> String {
    let repairs: [fn(&str) -> Cow<'_, str>; 4] = [
        without_continue_in_let_loops,
        without_throw_from_async_loops,
        with_drained_spreads,
        with_exact_comparisons,
    ];
    repairs.iter().fold(source.to_owned(), |source, repair| repair(&source).into_owned())
}

/// QuickJS does not copy the bindings of a `for (let ...)` after a `continue`, so that closures of
/// two iterations share them. This gives an equivalent program, on the same lines, in which each
/// such `continue` breaks out of a labelled block around the loop's body instead.
pub(super) fn without_continue_in_let_loops(source: &str) -> Cow<'_, str> {
    if !source.contains("continue") {
        return source.into();
    }
    let allocator = Allocator::default();
    let mut finder = ContinueFinder::default();
    finder.visit_program(&natives::parse(&allocator, source));
    natives::apply(source, finder.edits).into()
}

#[derive(Default)]
struct ContinueFinder {
    /// The loops around the current statement, outermost first.
    loops: Vec<OpenLoop>,
    /// The labels of the statement that comes next.
    labels: Vec<String>,
    edits: Vec<Edit>,
}

#[derive(Default)]
struct OpenLoop {
    labels: Vec<String>,
    continues: Vec<Span>,
    has_closure: bool,
}

impl ContinueFinder {
    fn repair(&mut self, statement: &ForStatement<'_>, found: OpenLoop) {
        let is_lexical = matches!(&statement.init, Some(ForStatementInit::VariableDeclaration(declaration)) if declaration.kind.is_lexical());
        // Only a closure can tell, and other functions keep their text for `toString`.
        if is_lexical && found.has_closure && !found.continues.is_empty() {
            let body = statement.body.span();
            let label = format!("$next_iteration_{}", body.start);
            self.edits
                .extend(found.continues.into_iter().map(|span| (span, format!("break {label};"))));
            self.edits.extend([
                (Span::empty(body.start), format!("{label}: {{")),
                (Span::empty(body.end), "}".to_owned()),
            ]);
        }
    }
}

impl<'a> Visit<'a> for ContinueFinder {
    fn visit_statement(&mut self, statement: &Statement<'a>) {
        if let Statement::LabeledStatement(labelled) = statement {
            self.labels.push(labelled.label.name.to_string());
            return self.visit_statement(&labelled.body);
        }
        let labels = std::mem::take(&mut self.labels);
        if !statement.is_iteration_statement() {
            return walk::walk_statement(self, statement);
        }
        self.loops.push(OpenLoop { labels, ..OpenLoop::default() });
        walk::walk_statement(self, statement);
        if let (Some(found), Statement::ForStatement(statement)) = (self.loops.pop(), statement) {
            self.repair(statement, found);
        }
    }

    fn visit_continue_statement(&mut self, statement: &ContinueStatement<'a>) {
        let label = statement.label.as_ref().map(|label| label.name.to_string());
        let target = self
            .loops
            .iter_mut()
            .rfind(|open| label.as_ref().is_none_or(|label| open.labels.contains(label)));
        if let Some(target) = target {
            target.continues.push(statement.span);
        }
    }

    fn visit_formal_parameters(&mut self, parameters: &oxc_ast::ast::FormalParameters<'a>) {
        self.loops.iter_mut().for_each(|open| open.has_closure = true);
        walk::walk_formal_parameters(self, parameters);
    }
}

/// QuickJS does not await the iterator's `return` when the body of a `for await` throws. This makes
/// such a loop end with a `break`, and throws afterwards.
fn without_throw_from_async_loops(source: &str) -> Cow<'_, str> {
    struct AsyncLoops(Vec<Edit>);

    impl<'a> Visit<'a> for AsyncLoops {
        fn visit_statement(&mut self, statement: &Statement<'a>) {
            // Labels have to stay on their loop.
            let mut inner = statement;
            while let Statement::LabeledStatement(labelled) = inner {
                inner = &labelled.body;
            }
            let body = match inner {
                Statement::ForOfStatement(it) if it.r#await => it.body.span(),
                _ => return walk::walk_statement(self, inner),
            };
            let before =
                [(statement.span().start, "{ let $thrown; try { "), (body.start, "try { ")];
            self.0.extend(before.map(|(at, text)| (Span::empty(at), text.to_owned())));
            walk::walk_statement(self, inner);
            let after = " } catch ($error) { $thrown = [$error]; break; } \
                         } finally { if ($thrown) throw $thrown[0]; } }";
            self.0.push((Span::empty(body.end), after.to_owned()));
        }
    }

    if !source.contains("for await") {
        return source.into();
    }
    let (allocator, mut loops) = (Allocator::default(), AsyncLoops(Vec::new()));
    loops.visit_program(&natives::parse(&allocator, source));
    natives::apply(source, loops.0).into()
}

/// In a spread, QuickJS reads `Symbol.iterator` twice, and calls the iterator's `return` when its
/// `next` throws. This sends the operand through [`DRAIN`], in a program that may notice.
fn with_drained_spreads(source: &str) -> Cow<'_, str> {
    struct Spreads(Vec<Edit>);

    impl<'a> Visit<'a> for Spreads {
        fn visit_spread_element(&mut self, it: &SpreadElement<'a>) {
            self.0.push((Span::empty(it.argument.span().start), " 0n.$drain(".to_owned()));
            walk::walk_spread_element(self, it);
            self.0.push((Span::empty(it.span.end), ")".to_owned()));
        }

        fn visit_object_property_kind(&mut self, it: &ObjectPropertyKind<'a>) {
            match it {
                ObjectPropertyKind::SpreadProperty(copied) => {
                    self.visit_expression(&copied.argument)
                }
                ObjectPropertyKind::ObjectProperty(property) => {
                    self.visit_object_property(property)
                }
            }
        }
    }

    const OBSERVERS: [&str; 5] =
        ["Proxy", "get [Symbol.iterator]", "return(", "return:", ".return"];
    if !OBSERVERS.iter().any(|observer| source.contains(observer)) {
        return source.into();
    }
    let (allocator, mut spreads) = (Allocator::default(), Spreads(Vec::new()));
    spreads.visit_program(&natives::parse(&allocator, source));
    natives::apply(source, spreads.0).into()
}

/// Runs an iterable to its end with `for-of`, and gives one that the program cannot observe.
pub(super) const DRAIN: &str = "{
    const { iterator } = Symbol;
    Object.defineProperty(BigInt.prototype, '$drain', { value(iterable) {
        const values = { __proto__: null };
        let count = 0, at = 0;
        for (const value of iterable) values[count++] = value;
        const next = () => ({ done: at === count, value: values[at++] });
        return { [iterator]: () => ({ next }) };
    } });
}";

/// QuickJS orders a negative BigInt and a negative number as if both were positive, unless they
/// have the same exponent. This sends comparisons through [`COMPARE_BIGINTS`].
fn with_exact_comparisons(source: &str) -> Cow<'_, str> {
    struct Comparisons(Vec<Edit>);

    impl<'a> Visit<'a> for Comparisons {
        fn visit_binary_expression(&mut self, it: &BinaryExpression<'a>) {
            // A literal is never negative.
            if it.operator.is_compare() && !it.left.is_literal() && !it.right.is_literal() {
                let call = format!(" 0n.$compare['{}'](", it.operator.as_str());
                let operator = Span::new(it.left.span().end, it.right.span().start);
                self.0.extend([
                    (Span::empty(it.span.start), call),
                    (operator, ", ".to_owned()),
                    (Span::empty(it.span.end), ")".to_owned()),
                ]);
            }
            walk::walk_binary_expression(self, it);
        }
    }

    if !may_use_bigints(source) {
        return source.into();
    }
    let (allocator, mut comparisons) = (Allocator::default(), Comparisons(Vec::new()));
    comparisons.visit_program(&natives::parse(&allocator, source));
    natives::apply(source, comparisons.0).into()
}

/// Like [`DRAIN`], it lies on a prototype, since a `with` statement would see a global being looked
/// up.
pub(super) const COMPARE_BIGINTS: &str = "{
    const isMixed = (a, b) => typeof a === 'bigint' && typeof b === 'number' && a < 0 && b < 0;
    const exact = (test) => (a, b) => isMixed(a, b) || isMixed(b, a) ? test(-b, -a) : test(a, b);
    Object.defineProperty(BigInt.prototype, '$compare', { value: {
        '<': exact((a, b) => a < b), '<=': exact((a, b) => a <= b),
        '>': exact((a, b) => a > b), '>=': exact((a, b) => a >= b),
    } });
}";

/// QuickJS checks a `DataView`'s accesses against the length that it had when it was made. On a
/// resizable buffer, this converts the arguments, and then makes the access through a new view.
pub(super) const TRACK_VIEW_LENGTHS: &str = "{
    const View = DataView, { apply, get } = Reflect, { asIntN } = BigInt, views = View.prototype;
    const buffers = ArrayBuffer.prototype;
    for (const name of Object.getOwnPropertyNames(views).filter((name) => /^[gs]et/.test(name))) {
        const convert = name[0] === 'g' ? (v) => v : /Big/.test(name) ? (v) => asIntN(64, v) : (v) => +v;
        views[name] = new Proxy(views[name], { __proto__: null, apply(real, view, values) {
            const buffer = get(views, 'buffer', view), at = (i) => i < values.length ? values[i] : void 0;
            let isResizable = false;
            try { isResizable = get(buffers, 'resizable', buffer); } catch {}
            if (!isResizable) return apply(real, view, values);
            const index = +at(0);
            if (index <= -1 || index >= 2 ** 53) return apply(real, view, [index]);
            const value = convert(at(1));
            const fresh = new View(buffer, get(views, 'byteOffset', view), get(views, 'byteLength', view));
            return apply(real, fresh, [index, value, at(2)]);
        } });
    }
}";

/// QuickJS lengthens two kinds of array that may not grow. It appends to a dense one whose `length`
/// is read-only, so this makes an array sparse before its `length` is defined. And it lengthens one
/// that is not extensible while refusing it an element, so this puts the length back.
pub(super) const KEEP_FIXED_LENGTHS: &str = "(isArray) => {
    const { apply, defineProperty: define, isExtensible } = Reflect;
    const setLength = (array, value) => define(array, 'length', { __proto__: null, value });
    const traps = {
        __proto__: null,
        apply(real, receiver, values) {
            if (values.length < 2 || !isArray(values[0])) return apply(real, receiver, values);
            const array = values[0], key = values[1], length = array.length;
            const isFixed = !isExtensible(array);
            if (key === 'length' && !isFixed && define(array, length + 1, { __proto__: null, configurable: true })) {
                setLength(array, length);
            }
            try {
                return apply(real, receiver, values);
            } finally {
                if (isFixed && key !== 'length' && array.length > length) setLength(array, length);
            }
        },
    };
    Object.defineProperty = new Proxy(Object.defineProperty, traps);
    Reflect.defineProperty = new Proxy(define, traps);
}";

/// QuickJS writes some powers of two with a digit too many (2^-24), or with a tie in the last digit
/// broken upwards instead of to even (2^-25). This mends them in printed text, by Rust's own
/// algorithms, which no engine here uses.
pub(super) fn with_standard_digits(line: String) -> String {
    let words = line.split(|c: char| !c.is_ascii_digit() && !".e+-".contains(c));
    let replacements: Vec<_> = words.filter_map(respelled_power_of_two).collect();
    replacements.into_iter().fold(line, |line, (wrong, right)| line.replace(&wrong, &right))
}

/// The word's digits as they are, and as they should be.
fn respelled_power_of_two(word: &str) -> Option<(String, String)> {
    // With a leading zero it is no number's text, but the end of a longer string.
    let word = Some(word.trim_start_matches('-')).filter(|word| !word.starts_with('0'))?;
    let (written, _) =
        word.split_once('e').filter(|(digits, _)| digits.len() == "1.2345678901234567".len())?;
    let number = word
        .parse::<f64>()
        .ok()
        .filter(|number| number.is_normal() && number.to_bits() << 12 == 0)?;
    let shortest = format!("{number:e}");
    let nearest = format!("{number:.*e}", shortest.find('e')?.saturating_sub("1.".len()));
    let right = if nearest.parse() == Ok(number) { nearest } else { shortest };
    Some((written.to_owned(), right.split_once('e')?.0.to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_continue_that_a_closure_could_notice_is_rewritten() {
        assert_eq!(
            without_continue_in_let_loops(
                "a: for (let i;;) { f(() => i); while (x) { continue; continue a } }"
            ),
            "a: for (let i;;) $next_iteration_17: {{ f(() => i); while (x) { continue; break $next_iteration_17; } }}"
        );
        for source in
            ["for (var i;;) { f(() => i); continue; }", "for (let i;;) { continue; }", "continue ("]
        {
            assert_eq!(without_continue_in_let_loops(source), source);
        }
    }

    #[test]
    fn comparisons_are_rewritten_only_beside_bigints() {
        assert_eq!(repaired("a < b"), "a < b");
        assert_eq!(
            repaired("1n < a; (a) < b >= c"),
            "1n < a;  0n.$compare['>=']( 0n.$compare['<']((a), b), c)"
        );
    }

    #[test]
    fn only_wrong_digits_are_mended() {
        let cases = [
            ("x=-5.9604644775390625e-8", "x=-5.960464477539063e-8"),
            ("2.9802322387695313e-8", "2.9802322387695312e-8"),
        ];
        for (wrong, right) in cases {
            assert_eq!(with_standard_digits(wrong.to_owned()), right);
            assert_eq!(with_standard_digits(right.to_owned()), right);
        }
        let fine = "0.30000000000000004 1.2345678901234567e+30 2.2250738585072014e-308";
        for fine in [fine, "02.842170943040401e-14"] {
            assert_eq!(with_standard_digits(fine.to_owned()), fine);
        }
    }
}
