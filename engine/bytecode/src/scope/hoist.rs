//! Finds the declarations that belong to a scope, before any of its code is looked at.

use oxc_ast::ast::{ForStatementInit, ForStatementLeft, Statement, VariableDeclaration};
use rustc_hash::FxHashSet;

use super::{
    Declared, Name, bound_names, declared_function, declared_names, function_name, lexical_names,
};

/// The declarations that rise out of their blocks to the top of a function or script.
#[derive(Default)]
pub(super) struct Hoisted<'a> {
    pub vars: Vec<&'a str>,
    /// The name and start of each function in a block for which a `var` would be no early error.
    pub block_functions: Vec<(&'a str, u32)>,
}

impl<'a> Hoisted<'a> {
    pub fn from(statements: &[Statement<'a>]) -> Self {
        let mut hoisted = Hoisted::default();
        statements.iter().for_each(|statement| hoisted.statement(statement));
        hoisted.shadow(0, lexical_names(statements));
        hoisted
    }

    fn statement(&mut self, statement: &Statement<'a>) {
        match statement {
            Statement::VariableDeclaration(_) | Statement::ExportDeclaration(_) => {
                if let Some(Declared::Variables(it)) = Declared::by(statement)
                    && it.kind.is_var()
                {
                    self.vars.extend(declared_names(it).map(|name| name.text))
                }
            }
            Statement::WithStatement(it) => self.statement(&it.body),
            Statement::BlockStatement(it) => self.block(it.body.iter()),
            Statement::IfStatement(it) => {
                for branch in std::iter::once(&it.consequent).chain(&it.alternate) {
                    match branch {
                        Statement::FunctionDeclaration(_) => self.block(std::iter::once(branch)),
                        _ => self.statement(branch),
                    }
                }
            }
            Statement::LabeledStatement(it) => self.statement(&it.body),
            Statement::WhileStatement(it) => self.statement(&it.body),
            Statement::DoWhileStatement(it) => self.statement(&it.body),
            Statement::ForStatement(it) => match &it.init {
                Some(ForStatementInit::VariableDeclaration(head)) => {
                    self.declaring_loop(head, &it.body)
                }
                _ => self.statement(&it.body),
            },
            Statement::ForInStatement(it) => self.for_each(&it.left, &it.body),
            Statement::ForOfStatement(it) => self.for_each(&it.left, &it.body),
            Statement::SwitchStatement(it) => {
                self.block(it.cases.iter().flat_map(|case| case.consequent.iter()))
            }
            Statement::TryStatement(it) => {
                self.block(it.block.body.iter());
                if let Some(clause) = &it.handler {
                    let first_inner = self.block_functions.len();
                    self.block(clause.body.body.iter());
                    let patterns = clause.param.iter().map(|it| &it.pattern);
                    let patterns = patterns.filter(|it| !it.is_binding_identifier());
                    self.shadow(first_inner, patterns.flat_map(bound_names));
                }
                it.finalizer.iter().for_each(|block| self.block(block.body.iter()));
            }
            _ => {}
        }
    }

    fn for_each(&mut self, left: &ForStatementLeft<'a>, body: &Statement<'a>) {
        match left {
            ForStatementLeft::VariableDeclaration(head) => self.declaring_loop(head, body),
            _ => self.statement(body),
        }
    }

    fn declaring_loop(&mut self, head: &VariableDeclaration<'a>, body: &Statement<'a>) {
        if head.kind.is_var() {
            self.vars.extend(declared_names(head).map(|name| name.text));
            self.statement(body);
        } else {
            let first_inner = self.block_functions.len();
            self.statement(body);
            self.shadow(first_inner, declared_names(head));
        }
    }

    fn block<'n>(&mut self, statements: impl Iterator<Item = &'n Statement<'a>> + Clone)
    where
        'a: 'n,
    {
        let first_inner = self.block_functions.len();
        statements.clone().for_each(|statement| self.statement(statement));
        let functions = statements.clone().filter_map(declared_function);
        let names = functions.clone().map(function_name);
        self.shadow(first_inner, lexical_names(statements).chain(names));
        let plain = functions.filter(|function| !function.r#async && !function.generator);
        self.block_functions.extend(plain.map(|it| (function_name(it).text, it.span.start)));
    }

    /// Drops the block functions from index `first` on that have one of the names.
    fn shadow(&mut self, first: usize, names: impl Iterator<Item = Name<'a>>) {
        if first < self.block_functions.len() {
            let names: FxHashSet<&str> = names.map(|name| name.text).collect();
            let inner = self.block_functions.split_off(first);
            self.block_functions
                .extend(inner.into_iter().filter(|(name, _)| !names.contains(name)));
        }
    }
}
