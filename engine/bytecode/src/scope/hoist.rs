//! Finds the declarations that belong to a scope, before any of its code is looked at.

use oxc_ast::ast::{
    BindingIdentifier, BindingPattern, ForStatementInit, ForStatementLeft, Function, Statement,
    VariableDeclaration,
};
use rustc_hash::FxHashSet;

use crate::survey::refused;

pub(crate) fn bound_name<'n, 'a>(pattern: &'n BindingPattern<'a>) -> &'n BindingIdentifier<'a> {
    let BindingPattern::BindingIdentifier(identifier) = pattern else { refused() };
    identifier
}

pub(crate) fn function_name<'n, 'a>(declaration: &'n Function<'a>) -> &'n BindingIdentifier<'a> {
    declaration.id.as_ref().unwrap_or_else(|| refused())
}

/// The function that a statement declares, behind any labels.
pub(crate) fn declared_function<'n, 'a>(
    mut statement: &'n Statement<'a>,
) -> Option<&'n Function<'a>> {
    loop {
        match statement {
            Statement::LabeledStatement(labeled) => statement = &labeled.body,
            Statement::FunctionDeclaration(function) => return Some(function),
            _ => return None,
        }
    }
}

pub(super) fn lexical_declaration<'n, 'a>(
    statement: &'n Statement<'a>,
) -> Option<&'n VariableDeclaration<'a>> {
    match statement {
        Statement::VariableDeclaration(declaration) if !declaration.kind.is_var() => {
            Some(declaration)
        }
        _ => None,
    }
}

pub(super) fn declared_names<'a>(
    declaration: &VariableDeclaration<'a>,
) -> impl Iterator<Item = &'a str> {
    declaration.declarations.iter().map(|declarator| bound_name(&declarator.id).name.as_str())
}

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
        hoisted
            .shadow(0, statements.iter().filter_map(lexical_declaration).flat_map(declared_names));
        hoisted
    }

    fn statement(&mut self, statement: &Statement<'a>) {
        match statement {
            Statement::VariableDeclaration(it) if it.kind.is_var() => {
                self.vars.extend(declared_names(it))
            }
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
                let catch = it.handler.as_ref().map(|clause| &clause.body);
                for block in [Some(&it.block), catch, it.finalizer.as_ref()].into_iter().flatten() {
                    self.block(block.body.iter());
                }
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
            self.vars.extend(declared_names(head));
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
        let functions = statements
            .clone()
            .filter_map(declared_function)
            .map(|function| (function_name(function).name.as_str(), function.span.start));
        let lexicals = statements.filter_map(lexical_declaration).flat_map(declared_names);
        self.shadow(first_inner, lexicals.chain(functions.clone().map(|(name, _)| name)));
        self.block_functions.extend(functions);
    }

    /// Drops the block functions from index `first` on that have one of the names.
    fn shadow(&mut self, first: usize, names: impl Iterator<Item = &'a str>) {
        if first < self.block_functions.len() {
            let names: FxHashSet<&str> = names.collect();
            let inner = self.block_functions.split_off(first);
            self.block_functions
                .extend(inner.into_iter().filter(|(name, _)| !names.contains(name)));
        }
    }
}
