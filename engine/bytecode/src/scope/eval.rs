//! Direct `eval`: what its caller must keep for it, and how its code finds that again.
//!
//! Every binding that a call of `eval` can see goes to a context, and the scopes around the call
//! are described in the caller's code. So the evaluated code is compiled as an arrow function
//! would be. Only the variables that it adds to a function are looked up by name, in an object.

use std::rc::Rc;

use oxc_span::Span;

use super::resolve::{Access, Resolver};
use super::{BindingKind, ScopeId, ScopeKind, Scopes, VarTarget};
use crate::outer_scope::{OuterBinding, OuterScope};

impl<'a> Resolver<'a> {
    /// Notes a call that may be a direct `eval`.
    pub(super) fn expose_to_eval(&mut self, call: Span) {
        self.evals.push((call.end, self.current));
        let var_scope = self.var_scope().filter(|_| !self.out.scope(self.current).strict);
        if let Some(scope) = var_scope.filter(|&scope| self.out.scope(scope).object.is_none()) {
            self.add_object(scope);
        }
        for scope in self.out.outwards(self.current).collect::<Vec<_>>() {
            for id in self.out.scope(scope).bindings.clone() {
                let binding = self.out.binding(id);
                // A declaration reaches a `var` even where another binding hides it.
                if self.lookup(binding.name) == Some(id)
                    || (Some(scope) == var_scope && binding.kind != BindingKind::Forbidden)
                {
                    // The code may assign it. Once is enough to note that, outside a register.
                    let is_assigned = !binding.assignments.is_empty();
                    let access = if is_assigned { Access::Read } else { Access::Assign };
                    self.move_to_context(id);
                    self.use_binding(id, call.start, access);
                }
            }
        }
    }

    pub(super) fn add_object(&mut self, scope: ScopeId) {
        let object = self.add_hidden(scope);
        self.move_to_context(object);
        self.out.scopes[scope.0].object = Some(object);
    }

    /// The scope of the innermost function's variables.
    fn var_scope(&self) -> Option<ScopeId> {
        let has_vars = |kind| matches!(kind, ScopeKind::Function | ScopeKind::Body);
        self.out.outwards(self.current).find(|&id| has_vars(self.out.scope(id).kind))
    }

    /// Where a `var` of a script or a sloppy `eval` goes, unless a lexical binding is in its way.
    pub(super) fn outer_var(&self, name: &str) -> Option<VarTarget> {
        let var_scope = self.var_scope();
        for id in self.namesakes(name) {
            let binding = self.out.binding(id);
            match binding.kind {
                _ if var_scope.is_some_and(|scope| binding.scope.0 < scope.0) => break,
                BindingKind::Callee => break,
                BindingKind::Caught => {}
                BindingKind::Let | BindingKind::Const => return None,
                _ if self.out.scope(binding.scope).only_parameters => return None,
                _ => return Some(VarTarget::Binding(id)),
            }
        }
        let object = var_scope.and_then(|scope| self.out.scope(scope).object);
        Some(object.map_or(VarTarget::Global, VarTarget::Object))
    }

    /// Opens the scopes around the `eval` that is being compiled.
    pub(super) fn reopen(&mut self, innermost: &'a OuterScope) {
        let chain: Vec<_> = innermost.outwards().collect();
        for outer in chain.into_iter().rev() {
            self.open(Span::empty(u32::MAX), outer.kind);
            let scope = &mut self.out.scopes[self.current.0];
            (scope.strict, scope.only_parameters) = (outer.strict, outer.only_parameters);
            scope.context_size = outer.context_size;
            for it in &outer.bindings {
                let id = match it.kind {
                    BindingKind::Hidden => self.add_hidden(self.current),
                    kind => self.declare(&it.name, kind),
                };
                let binding = &mut self.out.bindings[id.0];
                (binding.slot, binding.cell) = (it.slot, it.cell);
                if it.may_be_hole {
                    binding.initialized = Span::empty(0);
                }
                if it.is_object {
                    self.out.scopes[self.current.0].object = Some(id);
                }
            }
        }
    }
}

impl Scopes<'_> {
    /// Describes the scope of each call, once all is known of its bindings.
    pub(super) fn describe_evals(&mut self, evals: &[(u32, ScopeId)]) {
        let mut described = vec![None; if evals.is_empty() { 0 } else { self.scopes.len() }];
        for &(end, innermost) in evals {
            let missing = self.outwards(innermost).take_while(|id| described[id.0].is_none());
            for id in missing.collect::<Vec<_>>().into_iter().rev() {
                let parent = self.scope(id).parent.and_then(|parent| described[parent.0].clone());
                described[id.0] = Some(Rc::new(self.describe(id, parent)));
            }
            self.eval_scopes.extend(described[innermost.0].clone().map(|scope| (end, scope)));
        }
    }

    fn describe(&self, id: ScopeId, parent: Option<Rc<OuterScope>>) -> OuterScope {
        let scope = self.scope(id);
        let bindings = scope.bindings.iter().map(|&id| {
            let binding = self.binding(id);
            OuterBinding {
                name: binding.name.into(),
                kind: binding.kind,
                slot: binding.slot,
                cell: binding.cell,
                may_be_hole: binding.starts_as_hole,
                is_object: scope.object == Some(id),
            }
        });
        OuterScope {
            parent,
            kind: scope.kind,
            strict: scope.strict,
            only_parameters: scope.only_parameters,
            context_size: scope.context_size,
            bindings: bindings.collect(),
        }
    }
}
