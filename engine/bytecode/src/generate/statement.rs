//! Statements, but for loops, `switch` and `try`.

use oxc_ast::ast::{
    BindingPattern, BlockStatement, Function, IfStatement, LabeledStatement, Statement,
    VariableDeclaration,
};
use oxc_span::{GetSpan, Span};

use super::Generator;
use super::control::{Exit, Target};
use super::pattern::Pattern;
use crate::Instruction;
use crate::scope::{Declared, Name, function_name};

impl<'a> Generator<'a> {
    pub(super) fn statements(&mut self, statements: &'a [Statement<'a>]) {
        statements.iter().for_each(|statement| self.statement(statement));
    }

    pub(super) fn statement(&mut self, statement: &'a Statement<'a>) {
        self.statement_with_labels(statement, &[]);
    }

    fn statement_with_labels(&mut self, statement: &'a Statement<'a>, labels: &[&'a str]) {
        if !self.code.is_reachable() {
            return;
        }
        let mark = self.mark();
        self.code.position = statement.span().start;
        if always_has_value(statement) {
            self.clear_completion();
        }
        match statement {
            Statement::EmptyStatement(_) | Statement::DebuggerStatement(_) => {}
            Statement::ExpressionStatement(it) => match self.frame.completion {
                Some(completion) => self.expression_into(&it.expression, completion),
                None => self.effect(&it.expression),
            },
            Statement::WithStatement(it) => self.with_statement(it),
            Statement::BlockStatement(it) => self.block(it),
            Statement::IfStatement(it) => self.if_statement(it),
            Statement::SwitchStatement(it) => self.switch_statement(it),
            Statement::LabeledStatement(it) => self.labeled_statement(it),
            Statement::WhileStatement(it) => self.while_loop(it, labels),
            Statement::DoWhileStatement(it) => self.do_while_loop(it, labels),
            Statement::ForStatement(it) => self.for_loop(it, labels),
            Statement::ForInStatement(it) => self.for_in_loop(it, labels),
            Statement::ForOfStatement(it) => self.for_of_loop(it, labels),
            Statement::TryStatement(it) => self.try_statement(it),
            Statement::BreakStatement(_) | Statement::ContinueStatement(_) => {
                let exit = self.jump_exit(statement).expect("early errors cover stray jumps");
                self.leave(exit, None);
            }
            Statement::ReturnStatement(it) => {
                let value = it.argument.as_ref().map(|argument| self.value(argument));
                self.code.position = it.span.start;
                match value {
                    Some(value) => self.return_value(value),
                    None => self.leave(Exit::Return, None),
                }
            }
            Statement::ThrowStatement(it) => {
                let src = self.value(&it.argument);
                self.code.position = it.span.start;
                self.code.emit(Instruction::Throw { src });
            }
            _ => Declared::by(statement).into_iter().for_each(|it| self.declaration(it)),
        }
        self.release(mark);
    }

    fn declaration(&mut self, declared: Declared<'a, 'a>) {
        match declared {
            Declared::Variables(it) => self.variable_declaration(it),
            Declared::Function(it) => self.copy_block_function(it),
            Declared::Class(it) => {
                let name = Name::of_declaration(it.id.as_ref(), it.span);
                self.declare_lexical(name, |this, dst| {
                    this.class(it, name.for_function(), None, dst)
                });
            }
            Declared::Default(value, span) => {
                let name = Name::of_declaration(None, span);
                self.declare_lexical(name, |this, dst| {
                    this.named_expression(value, name.for_function(), dst)
                });
            }
        }
    }

    pub(super) fn clear_completion(&mut self) {
        if let Some(dst) = self.frame.completion {
            self.code.emit(Instruction::LoadUndefined { dst });
        }
    }

    pub(super) fn block(&mut self, block: &'a BlockStatement<'a>) {
        self.scoped_statements(block.span, &block.body);
    }

    fn scoped_statements(&mut self, span: Span, statements: &'a [Statement<'a>]) {
        self.in_scope(span, |this| {
            this.hoist_functions(statements);
            this.disposing_statements(statements);
        });
    }

    pub(super) fn variable_declaration(&mut self, declaration: &'a VariableDeclaration<'a>) {
        for declarator in &declaration.declarations {
            let mark = self.mark();
            match (&declarator.id, &declarator.init) {
                (BindingPattern::BindingIdentifier(id), init) if !declaration.kind.is_var() => self
                    .declare_lexical(Name::from(&**id), |this, dst| match init {
                        Some(init) if declaration.kind.is_using() => {
                            let mark = this.mark();
                            let value = this.named_expression(init, id.name.as_str(), None);
                            this.add_resource(declarator, value);
                            this.deliver(mark, dst, value)
                        }
                        Some(init) => this.named_expression(init, id.name.as_str(), dst),
                        None => this.undefined(dst),
                    }),
                (BindingPattern::BindingIdentifier(id), Some(init)) => {
                    let place = self.name_place(Name::from(&**id), None);
                    let value = self.named_expression(init, id.name.as_str(), self.in_place(place));
                    self.code.position = id.span.start;
                    self.store(place, value);
                }
                (pattern, Some(init)) => {
                    let value = self.push_value(init);
                    self.assign_pattern(Pattern::of_declaration(declaration, pattern), value);
                }
                (_, None) => {}
            }
            self.release(mark);
        }
    }

    /// Annex B: passing the declaration of a function in a block assigns it to a `var`.
    fn copy_block_function(&mut self, function: &'a Function<'a>) {
        let name = function_name(function);
        if let Some((var, local)) =
            self.scopes.function_var(function).zip(self.scopes.reference(name.span))
        {
            let value = self.load_binding(local.binding);
            self.store_function(var, name.text, value);
        }
    }

    fn if_statement(&mut self, it: &'a IfStatement<'a>) {
        if let Some(label) = self.plain_jump(&it.consequent) {
            self.branch(&it.test, true, label);
            return it.alternate.iter().for_each(|alternate| self.if_branch(alternate));
        }
        let (otherwise, end) = (self.code.label(), self.code.label());
        self.branch(&it.test, false, otherwise);
        self.if_branch(&it.consequent);
        if it.alternate.is_some() {
            self.code.jump(end);
        }
        self.code.bind(otherwise);
        if let Some(alternate) = &it.alternate {
            self.if_branch(alternate);
        }
        self.code.bind(end);
    }

    fn if_branch(&mut self, branch: &'a Statement<'a>) {
        match branch {
            Statement::FunctionDeclaration(it) => {
                self.scoped_statements(it.span, std::slice::from_ref(branch))
            }
            _ => self.statement(branch),
        }
    }

    fn labeled_statement(&mut self, it: &'a LabeledStatement<'a>) {
        let (mut labels, mut body) = (vec![it.label.name.as_str()], &it.body);
        while let Statement::LabeledStatement(inner) = body {
            labels.push(inner.label.name.as_str());
            body = &inner.body;
        }
        let end = self.code.label();
        self.in_target(Target::labeled(&labels, end), |this| {
            this.statement_with_labels(body, &labels)
        });
        self.code.bind(end);
    }
}

/// Whether the statement completes with `undefined` if nothing in it gives a value.
fn always_has_value(statement: &Statement<'_>) -> bool {
    statement.is_iteration_statement()
        || matches!(
            statement,
            Statement::IfStatement(_)
                | Statement::SwitchStatement(_)
                | Statement::TryStatement(_)
                | Statement::WithStatement(_)
        )
}
