//! Views of the syntax tree that scope analysis and code generation share.

use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};

use super::implicit::DEFAULT_EXPORT;
use crate::survey::refused;
use crate::{CoroutineKind, FunctionKind};

/// A name that is being declared or used.
#[derive(Clone, Copy)]
pub(crate) struct Name<'a> {
    pub text: &'a str,
    pub span: Span,
}

impl<'a> Name<'a> {
    /// The name of a function or class at `span`, which only a default export can lack.
    pub fn of_declaration(id: Option<&BindingIdentifier<'a>>, span: Span) -> Self {
        id.map_or(Name { text: DEFAULT_EXPORT, span }, Name::from)
    }

    /// The `name` property of a function that this name is declared with.
    pub fn for_function(self) -> &'a str {
        if self.text == DEFAULT_EXPORT { "default" } else { self.text }
    }
}

impl<'a> From<&BindingIdentifier<'a>> for Name<'a> {
    fn from(id: &BindingIdentifier<'a>) -> Self {
        Name { text: id.name.as_str(), span: id.span }
    }
}

impl<'a> From<&IdentifierReference<'a>> for Name<'a> {
    fn from(id: &IdentifierReference<'a>) -> Self {
        Name { text: id.name.as_str(), span: id.span }
    }
}

pub(crate) fn function_name<'a>(declaration: &Function<'a>) -> Name<'a> {
    Name::of_declaration(declaration.id.as_ref(), declaration.span)
}

pub(crate) fn bound_names<'a>(pattern: &BindingPattern<'a>) -> impl Iterator<Item = Name<'a>> {
    pattern.get_binding_identifiers().into_iter().map(Name::from)
}

pub(crate) fn declared_names<'a>(it: &VariableDeclaration<'a>) -> impl Iterator<Item = Name<'a>> {
    it.declarations.iter().flat_map(|it| bound_names(&it.id))
}

/// What a statement declares, behind any labels or `export`.
#[derive(Clone, Copy)]
pub(crate) enum Declared<'n, 'a> {
    Variables(&'n VariableDeclaration<'a>),
    Function(&'n Function<'a>),
    Class(&'n Class<'a>),
    /// `export default` of an expression, in the statement at this span.
    Default(&'n Expression<'a>, Span),
}

impl<'n, 'a> Declared<'n, 'a> {
    pub fn by(mut statement: &'n Statement<'a>) -> Option<Self> {
        while let Statement::LabeledStatement(labeled) = statement {
            statement = &labeled.body;
        }
        let declaration = match statement {
            Statement::ExportDeclaration(it) => &it.declaration,
            Statement::ExportDefaultDeclaration(it) => {
                return Some(match &it.declaration {
                    ExportDefaultDeclarationKind::FunctionDeclaration(it) => Declared::Function(it),
                    ExportDefaultDeclarationKind::ClassDeclaration(it) => Declared::Class(it),
                    other => Declared::Default(other.as_expression()?, it.span),
                });
            }
            other => other.as_declaration()?,
        };
        match declaration {
            Declaration::VariableDeclaration(it) => Some(Declared::Variables(it)),
            Declaration::FunctionDeclaration(it) => Some(Declared::Function(it)),
            Declaration::ClassDeclaration(it) => Some(Declared::Class(it)),
            _ => refused(),
        }
    }

    pub fn names(self) -> Vec<Name<'a>> {
        match self {
            Declared::Variables(it) => declared_names(it).collect(),
            Declared::Function(it) => vec![function_name(it)],
            Declared::Class(it) => vec![Name::of_declaration(it.id.as_ref(), it.span)],
            Declared::Default(_, span) => vec![Name::of_declaration(None, span)],
        }
    }

    /// Whether the names are uninitialized until the declaration runs.
    pub fn is_lexical(&self) -> bool {
        match self {
            Declared::Variables(it) => !it.kind.is_var(),
            other => !matches!(other, Declared::Function(_)),
        }
    }
}

pub(crate) fn declared_function<'n, 'a>(statement: &'n Statement<'a>) -> Option<&'n Function<'a>> {
    let Declared::Function(function) = Declared::by(statement)? else { return None };
    Some(function)
}

/// The names of the `let`, `const`, `using` and class declarations among the statements.
pub(crate) fn lexical_names<'n, 'a: 'n>(
    statements: impl IntoIterator<Item = &'n Statement<'a>>,
) -> impl Iterator<Item = Name<'a>> {
    let declarations = statements.into_iter().filter_map(Declared::by);
    declarations.filter(Declared::is_lexical).flat_map(Declared::names)
}

/// What a function does after its statements.
#[derive(Clone, Copy)]
pub(crate) enum Ending<'n, 'a> {
    Nothing,
    /// The body of an arrow without braces.
    Result(&'n Expression<'a>),
    /// Gives its receiver the fields of the class's instances, or its static ones.
    Fields {
        class: &'n Class<'a>,
        is_static: bool,
    },
    /// Passes its arguments to `super`.
    Forward,
}

/// What all that is compiled to a function has in common.
#[derive(Clone, Copy)]
pub(crate) struct FunctionSyntax<'n, 'a> {
    pub span: Span,
    /// What `toString` gives.
    pub text: Span,
    pub kind: FunctionKind,
    pub coroutine: Option<CoroutineKind>,
    pub says_strict: bool,
    /// The name of a function expression.
    pub own_name: Option<&'a str>,
    pub parameters: &'n [FormalParameter<'a>],
    pub rest: Option<&'n BindingPattern<'a>>,
    pub body_span: Span,
    pub statements: &'n [Statement<'a>],
    pub ending: Ending<'n, 'a>,
}

impl<'n, 'a> FunctionSyntax<'n, 'a> {
    fn empty(span: Span, kind: FunctionKind) -> Self {
        FunctionSyntax {
            span,
            text: span,
            kind,
            coroutine: None,
            says_strict: false,
            own_name: None,
            parameters: &[],
            rest: None,
            body_span: span,
            statements: &[],
            ending: Ending::Nothing,
        }
    }

    pub fn of_function(function: &'n Function<'a>) -> Self {
        let Some(body) = &function.body else { refused() };
        let own_name = function.id.as_ref().filter(|_| function.is_expression());
        FunctionSyntax {
            coroutine: match (function.r#async, function.generator) {
                (false, is_generator) => is_generator.then_some(CoroutineKind::Generator),
                (true, false) => Some(CoroutineKind::Async),
                (true, true) => Some(CoroutineKind::AsyncGenerator),
            },
            says_strict: function.has_use_strict_directive(),
            own_name: own_name.map(|id| id.name.as_str()),
            parameters: &function.params.items,
            rest: function.params.rest.as_ref().map(|it| &it.rest.argument),
            body_span: body.span,
            statements: &body.statements,
            ..Self::empty(function.span, FunctionKind::Normal)
        }
    }

    /// The text of a method starts before its key.
    pub fn of_method(function: &'n Function<'a>, text: Span) -> Self {
        FunctionSyntax { kind: FunctionKind::Method, text, ..Self::of_function(function) }
    }

    pub fn of_arrow(arrow: &'n ArrowFunctionExpression<'a>) -> Self {
        FunctionSyntax {
            coroutine: arrow.r#async.then_some(CoroutineKind::Async),
            says_strict: arrow.has_use_strict_directive(),
            parameters: &arrow.params.items,
            rest: arrow.params.rest.as_ref().map(|it| &it.rest.argument),
            body_span: arrow.body.span(),
            statements: arrow.get_function_body().map_or(&[], |body| &body.statements),
            ending: arrow.get_expression().map_or(Ending::Nothing, Ending::Result),
            ..Self::empty(arrow.span, FunctionKind::Arrow)
        }
    }

    /// The class's own constructor, or the default one.
    pub fn of_constructor(class: &'n Class<'a>) -> Self {
        let (kind, ending) = match class.heritage {
            Some(_) => (FunctionKind::DerivedConstructor, Ending::Forward),
            None => (FunctionKind::BaseConstructor, Ending::Nothing),
        };
        match methods(class).find(|method| method.kind.is_constructor()) {
            Some(it) => FunctionSyntax { kind, ..Self::of_method(&it.value, class.span) },
            None => FunctionSyntax { ending, ..Self::empty(class.span, kind) },
        }
    }

    /// The function that gives a class or its instances their fields, if they have any.
    pub fn of_fields(class: &'n Class<'a>, is_static: bool) -> Option<Self> {
        let is_needed = class.body.body.iter().any(|element| match element {
            ClassElement::MethodDefinition(it) => {
                it.key.is_private_identifier() && it.r#static == is_static
            }
            other => (other.r#static() || other.is_static_block()) == is_static,
        });
        // No other function starts at either brace.
        let start = if is_static { class.body.span.end - 1 } else { class.body.span.start };
        is_needed.then(|| FunctionSyntax {
            ending: Ending::Fields { class, is_static },
            ..Self::empty(Span::sized(start, 1), FunctionKind::Method)
        })
    }

    /// A static block has variables of its own, so it is an arrow that is called at once.
    pub fn of_static_block(block: &'n StaticBlock<'a>) -> Self {
        FunctionSyntax { statements: &block.body, ..Self::empty(block.span, FunctionKind::Arrow) }
    }

    /// How many bytes of the source its code may come from.
    pub fn source_length(&self) -> usize {
        let span =
            if let Ending::Fields { class, .. } = self.ending { class.span } else { self.span };
        span.size() as usize
    }

    pub fn parameter_names(&self) -> impl Iterator<Item = Name<'a>> {
        self.parameters.iter().map(|it| &it.pattern).chain(self.rest).flat_map(bound_names)
    }

    pub fn has_simple_parameters(&self) -> bool {
        let is_name = |it: &FormalParameter<'_>| {
            it.initializer.is_none() && it.pattern.is_binding_identifier()
        };
        self.rest.is_none() && self.parameters.iter().all(is_name)
    }

    pub fn has_parameter_expressions(&self) -> bool {
        self.parameters.iter().any(|it| it.initializer.is_some() || has_expression(&it.pattern))
            || self.rest.is_some_and(has_expression)
    }
}

fn has_expression(pattern: &BindingPattern<'_>) -> bool {
    match pattern {
        BindingPattern::BindingIdentifier(_) => false,
        BindingPattern::AssignmentPattern(_) => true,
        BindingPattern::ObjectPattern(it) => {
            it.properties.iter().any(|it| it.computed || has_expression(&it.value))
        }
        BindingPattern::ArrayPattern(it) => it
            .elements
            .iter()
            .flatten()
            .chain(it.rest.iter().map(|it| &it.argument))
            .any(has_expression),
    }
}

pub(crate) fn methods<'n, 'a>(
    class: &'n Class<'a>,
) -> impl Iterator<Item = &'n MethodDefinition<'a>> {
    class.body.body.iter().filter_map(|element| match element {
        ClassElement::MethodDefinition(method) => Some(&**method),
        _ => None,
    })
}

/// The function, if the property is a method, a getter or a setter.
pub(crate) fn object_method<'n, 'a>(it: &'n ObjectProperty<'a>) -> Option<FunctionSyntax<'n, 'a>> {
    let Expression::FunctionExpression(function) = &it.value else { return None };
    (it.method || it.kind.is_accessor()).then(|| FunctionSyntax::of_method(function, it.span))
}

/// Whether the property is `__proto__: value`.
pub(crate) fn sets_prototype(property: &ObjectProperty<'_>) -> bool {
    property.kind == PropertyKind::Init
        && !(property.computed || property.shorthand || property.method)
        && property.key.is_specific_static_name("__proto__")
}
