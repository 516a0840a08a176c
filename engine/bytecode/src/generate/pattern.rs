//! Destructuring, of declarations and of assignments alike.

use oxc_ast::ast::*;
use oxc_span::GetSpan;

use super::Generator;
use super::builder::Text;
use super::literal::Literal;
use super::object::static_key;
use super::place::Place;
use crate::scope::Name;
use crate::{Instruction, Predicate, Register, RuntimeFunction};

#[derive(Clone, Copy)]
pub(super) enum Pattern<'a> {
    /// Initializes its names.
    Declared(&'a BindingPattern<'a>),
    /// Assigns its names.
    Var(&'a BindingPattern<'a>),
    Assigned(&'a AssignmentTarget<'a>),
    Shorthand(&'a IdentifierReference<'a>),
}

#[derive(Clone, Copy)]
struct Element<'a> {
    pattern: Pattern<'a>,
    default: Option<&'a Expression<'a>>,
    /// A name in parentheses does not name its default.
    is_parenthesized: bool,
}

enum Key<'a> {
    Static(Text<'a>),
    Computed(&'a Expression<'a>),
}

enum Parts<'a> {
    /// With `None` for each elision.
    Array(Vec<Option<Element<'a>>>),
    Object(Vec<(Key<'a>, Element<'a>)>),
}

impl<'a> From<Pattern<'a>> for Element<'a> {
    fn from(pattern: Pattern<'a>) -> Self {
        Element { pattern, default: None, is_parenthesized: false }
    }
}

impl<'a> From<&'a AssignmentTargetMaybeDefault<'a>> for Element<'a> {
    fn from(target: &'a AssignmentTargetMaybeDefault<'a>) -> Self {
        match target {
            AssignmentTargetMaybeDefault::AssignmentTargetWithDefault(it) => Element {
                pattern: Pattern::Assigned(&it.binding),
                default: Some(&it.init),
                is_parenthesized: it.span.start != it.binding.span().start,
            },
            other => Pattern::Assigned(other.to_assignment_target()).into(),
        }
    }
}

impl<'a> From<&'a PropertyKey<'a>> for Key<'a> {
    fn from(key: &'a PropertyKey<'a>) -> Self {
        static_key(key).map_or_else(|| Key::Computed(key.to_expression()), Key::Static)
    }
}

impl<'a> Pattern<'a> {
    pub fn of_declaration(
        declaration: &VariableDeclaration<'a>,
        id: &'a BindingPattern<'a>,
    ) -> Self {
        if declaration.kind.is_var() { Pattern::Var(id) } else { Pattern::Declared(id) }
    }

    /// The name that an anonymous function takes when it is this target's default.
    pub fn function_name(self) -> &'a str {
        match self {
            Pattern::Declared(it) | Pattern::Var(it) => it
                .get_binding_identifier()
                .filter(|_| it.is_binding_identifier())
                .map_or("", |it| it.name.as_str()),
            Pattern::Assigned(AssignmentTarget::AssignmentTargetIdentifier(it)) => it.name.as_str(),
            Pattern::Assigned(_) => "",
            Pattern::Shorthand(it) => it.name.as_str(),
        }
    }

    /// The parts of an array or object pattern, and its rest element.
    fn parts(self) -> Option<(Parts<'a>, Option<Pattern<'a>>)> {
        match self {
            Pattern::Declared(it) => binding_parts(it, Pattern::Declared),
            Pattern::Var(it) => binding_parts(it, Pattern::Var),
            Pattern::Assigned(it) => assignment_parts(it),
            Pattern::Shorthand(_) => None,
        }
    }
}

fn binding_parts<'a>(
    pattern: &'a BindingPattern<'a>,
    wrap: fn(&'a BindingPattern<'a>) -> Pattern<'a>,
) -> Option<(Parts<'a>, Option<Pattern<'a>>)> {
    let element = |pattern: &'a BindingPattern<'a>| match pattern {
        BindingPattern::AssignmentPattern(it) => {
            Element { default: Some(&it.right), ..wrap(&it.left).into() }
        }
        other => wrap(other).into(),
    };
    let (parts, rest) = match pattern {
        BindingPattern::ArrayPattern(it) => (
            Parts::Array(it.elements.iter().map(|it| it.as_ref().map(element)).collect()),
            &it.rest,
        ),
        BindingPattern::ObjectPattern(it) => {
            let properties = it.properties.iter().map(|it| ((&it.key).into(), element(&it.value)));
            (Parts::Object(properties.collect()), &it.rest)
        }
        _ => return None,
    };
    Some((parts, rest.as_ref().map(|rest| wrap(&rest.argument))))
}

fn assignment_parts<'a>(
    target: &'a AssignmentTarget<'a>,
) -> Option<(Parts<'a>, Option<Pattern<'a>>)> {
    let property = |property: &'a AssignmentTargetProperty<'a>| match property {
        AssignmentTargetProperty::AssignmentTargetPropertyIdentifier(it) => (
            Key::Static(it.binding.name.as_str().into()),
            Element { default: it.init.as_ref(), ..Pattern::Shorthand(&it.binding).into() },
        ),
        AssignmentTargetProperty::AssignmentTargetPropertyProperty(it) => {
            ((&it.name).into(), (&it.binding).into())
        }
    };
    let (parts, rest) = match target {
        AssignmentTarget::ArrayAssignmentTarget(it) => (
            Parts::Array(it.elements.iter().map(|it| it.as_ref().map(Element::from)).collect()),
            &it.rest,
        ),
        AssignmentTarget::ObjectAssignmentTarget(it) => {
            (Parts::Object(it.properties.iter().map(property).collect()), &it.rest)
        }
        _ => return None,
    };
    Some((parts, rest.as_ref().map(|rest| Pattern::Assigned(&rest.target))))
}

impl<'a> Generator<'a> {
    /// Gives the pattern a value that is in a register which nothing in the pattern writes.
    pub(super) fn assign_pattern(&mut self, pattern: Pattern<'a>, value: Register) {
        let mark = self.mark();
        match (self.leaf_place(pattern, None), pattern.parts()) {
            (Some(place), _) => self.store(place, value),
            (_, Some((Parts::Array(elements), rest))) => self.array_pattern(&elements, rest, value),
            (_, Some((Parts::Object(properties), rest))) => {
                self.object_pattern(properties, rest, value)
            }
            (None, None) => unreachable!("a pattern is a place or has parts"),
        }
        self.release(mark);
    }

    /// Evaluates a target that has no parts.
    fn leaf_place(
        &mut self,
        pattern: Pattern<'a>,
        default: Option<&Expression<'a>>,
    ) -> Option<Place<'a>> {
        Some(match pattern {
            Pattern::Declared(BindingPattern::BindingIdentifier(it)) => {
                Place::Declaration(Name::from(&**it))
            }
            Pattern::Var(BindingPattern::BindingIdentifier(it)) => {
                self.name_place(Name::from(&**it), None)
            }
            Pattern::Declared(_) | Pattern::Var(_) => return None,
            Pattern::Assigned(it) => self.place(
                it.as_simple_assignment_target()?,
                default.map_or(it.span(), GetSpan::span).end,
            ),
            Pattern::Shorthand(it) => self.name_place(it.into(), None),
        })
    }

    /// Evaluates the target, lets `fetch` write its value to a temporary, and stores that.
    fn assign_element(&mut self, element: Element<'a>, fetch: impl FnOnce(&mut Self, Register)) {
        let mark = self.mark();
        let place = self.leaf_place(element.pattern, element.default);
        let value = self.temporary();
        fetch(self, value);
        let name = if element.is_parenthesized { "" } else { element.pattern.function_name() };
        self.apply_default(value, element.default, name);
        match place {
            Some(place) => self.store(place, value),
            None => self.assign_pattern(element.pattern, value),
        }
        self.release(mark);
    }

    pub(super) fn apply_default(
        &mut self,
        value: Register,
        default: Option<&'a Expression<'a>>,
        name: &'a str,
    ) {
        if let Some(default) = default {
            let given = self.code.label();
            self.code.jump_if(value, Predicate::Undefined, false, given);
            self.named_expression(default, name, Some(value));
            self.code.bind(given);
        }
    }

    fn object_pattern(
        &mut self,
        properties: Vec<(Key<'a>, Element<'a>)>,
        rest: Option<Pattern<'a>>,
        object: Register,
    ) {
        self.require(object, "an object to destructure", |code, fine| {
            code.jump_if(object, Predicate::Nullish, false, fine)
        });
        let mut keys = Vec::new();
        for (key, element) in properties {
            let mark = self.mark();
            let source = match key {
                Key::Static(name) if name.is_name() && rest.is_none() => {
                    Place::Property { object, name }
                }
                Key::Static(name) => {
                    keys.push(self.load_literal(Literal::String(name), None));
                    let element = Place::Element { object, key: keys[keys.len() - 1] };
                    if name.is_name() { Place::Property { object, name } } else { element }
                }
                Key::Computed(key) => {
                    keys.push(self.push_computed_key(key));
                    Place::Element { object, key: keys[keys.len() - 1] }
                }
            };
            self.assign_element(element, |this, dst| _ = this.load(source, this.mark(), Some(dst)));
            if rest.is_none() {
                self.release(mark);
            }
        }
        if let Some(rest) = rest {
            self.assign_element(rest.into(), |this, dst| {
                let (values, slot) =
                    (this.list_since(this.mark()), this.code.object_slot(Vec::new()));
                this.code.emit(Instruction::CreateObject { dst, values, slot });
                this.perform(
                    RuntimeFunction::CopyDataProperties,
                    &[&[dst, object], &keys[..]].concat(),
                );
            });
        }
    }

    fn array_pattern(
        &mut self,
        elements: &[Option<Element<'a>>],
        rest: Option<Pattern<'a>>,
        iterable: Register,
    ) {
        let iteration = self.start_iteration(iterable, false);
        // An iterator that has ended or thrown is not closed.
        let is_done = self.temporary();
        self.code.load_boolean(is_done, false);
        let step = |this: &mut Self, dst: Option<Register>, ended| {
            this.code.jump_if(is_done, Predicate::Truthy, true, ended);
            this.code.load_boolean(is_done, true);
            this.step(iteration, dst, ended);
            this.code.load_boolean(is_done, false);
        };
        let take = |this: &mut Self, dst: Option<Register>| {
            let ended = this.code.label();
            dst.inspect(|&dst| this.code.load_undefined(dst));
            step(this, dst, ended);
            this.code.bind(ended);
        };
        let take_rest = |this: &mut Self, dst| {
            let (values, slot) = (this.list_since(this.mark()), this.code.array_slot());
            this.code.emit(Instruction::CreateArray { dst, values, slot });
            let (ended, header) = (this.code.label(), this.code.start_loop());
            let mark = this.push_copies(&[dst]);
            let value = this.temporary();
            step(this, Some(value), ended);
            this.run_runtime(RuntimeFunction::AppendElements, mark);
            this.code.emit(Instruction::JumpLoop { header });
            this.code.bind(ended);
        };
        let assign_all = |this: &mut Self| {
            for element in elements {
                match *element {
                    Some(element) => {
                        this.assign_element(element, |this, dst| take(this, Some(dst)))
                    }
                    None => take(this, None),
                }
            }
            rest.inspect(|&rest| this.assign_element(rest.into(), take_rest));
        };
        self.with_cleanup(assign_all, |this, is_throwing| {
            let end = this.code.label();
            this.code.jump_if(is_done, Predicate::Truthy, true, end);
            this.close_iteration(iteration, is_throwing);
            this.code.bind(end);
        });
    }
}
