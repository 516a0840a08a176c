//! Where a statement may stand, and where it may jump.

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::GetSpan;
use oxc_syntax::identifier::is_identifier_part;

use super::Checker;
use crate::scope::declared_names;

impl<'a> Checker<'a, '_> {
    pub(super) fn top_level_statement(&mut self, statement: &Statement<'a>) {
        match statement {
            Statement::VariableDeclaration(it) if it.kind.is_using() && !self.is_module => {
                self.fail(it.span, "'using' is not allowed at the top level of a script")
            }
            _ if statement.is_module_declaration() && self.is_module => {
                walk::walk_statement(self, statement)
            }
            _ => self.statement(statement),
        }
    }

    pub(super) fn statement(&mut self, statement: &Statement<'a>) {
        match statement {
            Statement::LabeledStatement(it) => return self.labeled_statement(it),
            Statement::BreakStatement(it) => self.break_statement(it),
            Statement::ContinueStatement(it) => self.continue_statement(it),
            Statement::IfStatement(it) => {
                for branch in std::iter::once(&it.consequent).chain(&it.alternate) {
                    // Annex B allows a function here in sloppy code, if it has no label.
                    if self.is_strict || !matches!(branch, Statement::FunctionDeclaration(_)) {
                        self.substatement(branch);
                    }
                }
            }
            Statement::WithStatement(it) if self.is_strict => {
                self.fail(it.span, "'with' is not allowed in strict code")
            }
            Statement::WithStatement(it) => self.substatement(&it.body),
            Statement::WhileStatement(it) => self.substatement(&it.body),
            Statement::DoWhileStatement(it) => self.substatement(&it.body),
            Statement::ForStatement(it) => self.substatement(&it.body),
            Statement::ForInStatement(it) => self.for_in(it),
            Statement::ForOfStatement(it) => self.for_of(it),
            Statement::ClassDeclaration(it) if it.id.is_none() => {
                self.fail(it.span, "A class declaration needs a name")
            }
            Statement::FunctionDeclaration(it) if it.id.is_none() => {
                self.fail(it.span, "A function declaration needs a name")
            }
            _ if statement.is_module_declaration() => self.fail(
                statement.span(),
                "'import' and 'export' statements are allowed only at the top level of a module",
            ),
            _ => {}
        }
        let loops = usize::from(statement.is_iteration_statement());
        let switches = usize::from(matches!(statement, Statement::SwitchStatement(_)));
        self.context.loops += loops;
        self.context.switches += switches;
        walk::walk_statement(self, statement);
        self.context.loops -= loops;
        self.context.switches -= switches;
    }

    /// The body of a loop, a `with` or a branch.
    fn substatement(&mut self, mut body: &Statement<'a>) {
        while let Statement::LabeledStatement(labeled) = body {
            body = &labeled.body;
        }
        if let Statement::FunctionDeclaration(function) = body {
            self.fail(function.span, "A function declaration needs a block around it here");
        }
    }

    fn labeled_statement(&mut self, it: &LabeledStatement<'a>) {
        let (mut labels, mut body) = (vec![&it.label], &it.body);
        while let Statement::LabeledStatement(inner) = body {
            labels.push(&inner.label);
            body = &inner.body;
        }
        for label in &labels {
            self.visit_label_identifier(label);
            let name = label.name.as_str();
            if self.context.labels.insert(name, body.is_iteration_statement()).is_some() {
                self.fail(label.span, format!("Label '{name}' has already been declared"));
            }
        }
        if self.is_strict {
            self.substatement(body);
        }
        self.statement(body);
        labels.iter().for_each(|label| _ = self.context.labels.remove(label.name.as_str()));
    }

    fn break_statement(&mut self, it: &BreakStatement<'a>) {
        match &it.label {
            Some(label) if !self.context.labels.contains_key(label.name.as_str()) => self.fail(
                label.span,
                format!("No statement around this has the label '{}'", label.name),
            ),
            None if self.context.loops + self.context.switches == 0 => {
                self.fail(it.span, "'break' is allowed only in a loop or a 'switch'")
            }
            _ => {}
        }
    }

    fn continue_statement(&mut self, it: &ContinueStatement<'a>) {
        match &it.label {
            Some(label) if self.context.labels.get(label.name.as_str()) != Some(&true) => {
                self.fail(label.span, format!("No loop around this has the label '{}'", label.name))
            }
            None if self.context.loops == 0 => {
                self.fail(it.span, "'continue' is allowed only in a loop")
            }
            _ => {}
        }
    }

    fn for_in(&mut self, it: &ForInStatement<'a>) {
        self.substatement(&it.body);
        // Annex B allows it for a plain `var` in sloppy code. oxc refuses it for `let` and `const`.
        if let Some(declarator) = initialized_declarator(&it.left)
            && (self.is_strict || !declarator.id.is_binding_identifier())
        {
            self.fail(declarator.span, "The variable of this 'for-in' cannot have an initializer");
        }
    }

    fn for_of(&mut self, it: &ForOfStatement<'a>) {
        self.substatement(&it.body);
        if it.r#await {
            self.suspend(it.span, "await");
        }
        if let Some(declarator) = initialized_declarator(&it.left) {
            self.fail(declarator.span, "The variable of a 'for-of' cannot have an initializer");
        }
        // The tree keeps no parentheses around a target, so this reads the source.
        let mut position = it.span.start;
        for token in ["for", "await", "("] {
            if self.source.text[position as usize..].starts_with(token) {
                position = self.source.next_token(position + token.len() as u32);
            }
        }
        if it.left.is_assignment_target() && self.is_let_at(position) {
            self.fail(it.left.span(), "The target of a 'for-of' cannot start with 'let'");
        }
    }

    pub(super) fn variable_declaration(&mut self, it: &VariableDeclaration<'a>) {
        if it.kind.is_await() {
            self.suspend(it.span, "await");
        }
        if !it.kind.is_var()
            && let Some(name) = declared_names(it).find(|name| name.text == "let")
        {
            self.fail(name.span, "Only a 'var' can be named 'let'");
        }
    }

    fn is_let_at(&self, position: u32) -> bool {
        let after = self.source.text[position as usize..].strip_prefix("let");
        after.is_some_and(|after| !after.starts_with(|c| is_identifier_part(c) || c == '\\'))
    }
}

fn initialized_declarator<'n, 'a>(
    left: &'n ForStatementLeft<'a>,
) -> Option<&'n VariableDeclarator<'a>> {
    let ForStatementLeft::VariableDeclaration(declaration) = left else { return None };
    declaration.declarations.iter().find(|declarator| declarator.init.is_some())
}
