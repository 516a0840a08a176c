//! Named properties and global variables.

use birdstrike_base::feedback::ElementFeedback;
use birdstrike_base::layout::{MAX_INLINE_ALLOCATION, ShapeId, Slot, overflow_capacity, storage};
use birdstrike_bytecode::{ElementSlot, GlobalSlot, PropertySlot};
use smallvec::{SmallVec, smallvec};

use super::calls::{Invocation, Purpose};
use super::{Builder, Flow};
use crate::broker::{Global, PropertyAccess, PropertyFeedback};
use crate::ir::{Field, HeapRef, JsOp, NodeId, Reason, ShapeSet, SimplifiedOp, TypeTest};
use crate::rules::Rule;

/// Shapes for which an access does the same.
pub(super) struct Case {
    pub shapes: SmallVec<[ShapeId; 4]>,
    pub access: PropertyAccess,
}

/// Whether any larger overflow storage that the access needs is small enough to allocate inline.
pub(super) fn can_grow_inline(access: PropertyAccess) -> bool {
    match access {
        PropertyAccess::Transition { slot: Slot::Overflow(index), .. }
            if index == overflow_capacity(index) =>
        {
            storage::word(overflow_capacity(index + 1)) <= MAX_INLINE_ALLOCATION
        }
        _ => true,
    }
}

impl Builder<'_> {
    pub(super) fn load_global(&mut self, slot: GlobalSlot) -> NodeId {
        match self.broker.resolve_global(self.function(), slot) {
            Some(Global::Constant(value)) if self.allows(Rule::EmbedConstantGlobal) => {
                self.graph.constant(value)
            }
            Some(Global::Variable(cell)) if self.allows(Rule::AccessGlobalCell) => {
                let cell = self.graph.cell(cell);
                self.load(cell, Field::GLOBAL_VALUE)
            }
            _ => self.emit_call(JsOp::LoadGlobal, &[]),
        }
    }

    pub(super) fn store_global(&mut self, slot: GlobalSlot, value: NodeId) -> NodeId {
        match self.broker.resolve_global_store(self.function(), slot) {
            Some(cell) if self.allows(Rule::AccessGlobalCell) => {
                let cell = self.graph.cell(cell);
                self.store(cell, Field::GLOBAL_VALUE, value);
                value
            }
            _ => self.emit_call(JsOp::StoreGlobal, &[value]),
        }
    }

    pub(super) fn get_property(&mut self, receiver: NodeId, slot: PropertySlot) -> Flow<NodeId> {
        let feedback = self.broker.property_feedback(self.function(), slot);
        self.cut_if_unreached(feedback.has_run)?;
        if let Some(object) = self.graph.as_cell(self.graph.unrefined(receiver))
            && let Some(access) = self.broker.resolve_load_from(object, feedback.name)
            && self.allows(Rule::EmbedConstantProperty)
        {
            return self.load_property(receiver, access, &feedback);
        }
        match self.cases(receiver, &feedback, false) {
            Some(cases) => self.dispatch_on_shape(receiver, &cases, |builder, receiver, access| {
                builder.load_property(receiver, access, &feedback)
            }),
            None if feedback.is_megamorphic && self.allows(Rule::ProbeSharedCache) => {
                let name = self.graph.cell(feedback.name);
                let cached = self
                    .emit(SimplifiedOp::ProbeSharedCache(feedback.name_hash), &[receiver, name]);
                self.cached_or_call(cached, JsOp::GetProperty(feedback.name), &[receiver])
            }
            None => Ok(self.emit_call(JsOp::GetProperty(feedback.name), &[receiver])),
        }
    }

    /// What a probe of the shared cache has given, or on a miss the generic operator's result.
    pub(super) fn cached_or_call(
        &mut self,
        cached: NodeId,
        op: JsOp,
        inputs: &[NodeId],
    ) -> Flow<NodeId> {
        let is_hit = self.emit(SimplifiedOp::Is(TypeTest::NotHole), &[cached]);
        self.if_else(
            is_hit,
            |builder| Ok(builder.emit(SimplifiedOp::Refine(TypeTest::NotHole), &[cached])),
            |builder| Ok(builder.emit_call(op, inputs)),
        )
    }

    pub(super) fn set_property(
        &mut self,
        receiver: NodeId,
        slot: PropertySlot,
        value: NodeId,
    ) -> Flow<NodeId> {
        let feedback = self.broker.property_feedback(self.function(), slot);
        self.cut_if_unreached(feedback.has_run)?;
        match self.cases(receiver, &feedback, true) {
            Some(cases) => self.dispatch_on_shape(receiver, &cases, |builder, receiver, access| {
                builder.store_property(receiver, access, &feedback, value)
            }),
            None => Ok(self.emit_call(JsOp::SetProperty(feedback.name), &[receiver, value])),
        }
    }

    /// An `object[key]` whose key was always one symbol, as a named load or, given a value, store.
    pub(super) fn access_by_symbol(
        &mut self,
        receiver: NodeId,
        key: NodeId,
        value: Option<NodeId>,
        slot: ElementSlot,
    ) -> Option<Flow<NodeId>> {
        if self.broker.element_feedback(self.function(), slot) != ElementFeedback::SYMBOL {
            return None;
        }
        let feedback = self.broker.symbol_feedback(self.function(), slot)?;
        if !self.allows(Rule::SpeculateSymbolKey) {
            return None;
        }
        let cases = self.cases(receiver, &feedback, value.is_some())?;
        let symbol = self.graph.cell(feedback.name);
        let is_expected = self.emit(SimplifiedOp::Identical, &[key, symbol]);
        self.deoptimize_unless(is_expected, Reason::WrongKey);
        Some(self.dispatch_on_shape(receiver, &cases, |builder, receiver, access| match value {
            Some(value) => builder.store_property(receiver, access, &feedback, value),
            None => builder.load_property(receiver, access, &feedback),
        }))
    }

    /// What to do for each shape that the receiver is guessed to have, if a guess is to be made.
    fn cases(
        &mut self,
        receiver: NodeId,
        feedback: &PropertyFeedback,
        is_store: bool,
    ) -> Option<Vec<Case>> {
        let hint = self.shape_hint(receiver).filter(|hint| {
            feedback.is_megamorphic || (feedback.shapes.len() > 1 && feedback.shapes.contains(hint))
        });
        let shapes = match hint {
            Some(hint) if self.may_guess("hint") => smallvec![hint],
            _ if !feedback.is_megamorphic
                && !feedback.shapes.is_empty()
                && self.may_guess(&feedback.shapes) =>
            {
                feedback.shapes.clone()
            }
            _ => return None,
        };
        let mut cases: Vec<Case> = Vec::new();
        for shape in shapes {
            let name = feedback.name;
            let access = if is_store {
                self.broker.resolve_store(shape, name)
            } else {
                self.broker.resolve_load(shape, name)
            }?;
            let is_compilable = match access {
                PropertyAccess::OwnAccessor(_) => feedback.own_accessor.is_some(),
                PropertyAccess::Transition { .. } => can_grow_inline(access),
                _ => shape != ShapeId::NUMBER && shape != ShapeId::BOOLEAN,
            };
            if !is_compilable {
                return None;
            }
            match cases.iter_mut().find(|case| case.access == access) {
                Some(case) => case.shapes.push(shape),
                None => cases.push(Case { shapes: smallvec![shape], access }),
            }
        }
        self.allows(Rule::SpeculateShape).then_some(cases)
    }

    pub(super) fn dispatch_on_shape(
        &mut self,
        receiver: NodeId,
        cases: &[Case],
        mut build: impl FnMut(&mut Self, NodeId, PropertyAccess) -> Flow<NodeId>,
    ) -> Flow<NodeId> {
        if let [Case { shapes, access }] = cases
            && shapes[..] == [ShapeId::STRING]
        {
            let string = self.check(TypeTest::String, receiver);
            return build(self, string, *access);
        }
        let cell = self.check(TypeTest::Cell, receiver);
        let shape = self.load(cell, Field::SHAPE);
        let applies = |builder: &mut Self, case: &Case| {
            builder.emit(SimplifiedOp::IsShape(ShapeSet::new(&case.shapes)), &[shape])
        };
        let value = self.dispatch(cases, Some(Reason::WrongShape), applies, |builder, case| {
            if let [shape] = case.shapes[..] {
                builder.hint_shape(cell, shape);
            }
            build(builder, cell, case.access)
        })?;
        self.note_method_choice(value, [cell, shape], cases);
        Ok(value)
    }

    /// The cell that has a property's slot, and the slot's field in it.
    fn locate(&mut self, object: NodeId, slot: Slot, name: HeapRef) -> (NodeId, Field) {
        let holder =
            if let Slot::Overflow(_) = slot { self.load(object, Field::OVERFLOW) } else { object };
        (holder, Field::property(slot, Some(name)))
    }

    fn load_slot(&mut self, object: NodeId, slot: Slot, name: HeapRef) -> NodeId {
        let (holder, field) = self.locate(object, slot, name);
        self.load(holder, field)
    }

    pub(super) fn load_property(
        &mut self,
        receiver: NodeId,
        access: PropertyAccess,
        feedback: &PropertyFeedback,
    ) -> Flow<NodeId> {
        Ok(match access {
            PropertyAccess::Own(slot) => self.load_slot(receiver, slot, feedback.name),
            PropertyAccess::Constant(value) => self.graph.constant(value),
            PropertyAccess::Inherited { holder, slot } => {
                let holder = self.graph.cell(holder);
                self.load_slot(holder, slot, feedback.name)
            }
            PropertyAccess::ArrayLength => self.load(receiver, Field::LENGTH),
            PropertyAccess::StringLength => self.load(receiver, Field::STRING_LENGTH),
            _ => self.call_accessor(receiver, access, feedback, &[])?,
        })
    }

    pub(super) fn store_property(
        &mut self,
        receiver: NodeId,
        access: PropertyAccess,
        feedback: &PropertyFeedback,
        value: NodeId,
    ) -> Flow<NodeId> {
        let (slot, next_shape) = match access {
            PropertyAccess::Own(slot) => (slot, None),
            PropertyAccess::Transition { shape, slot } => (slot, Some(shape)),
            _ => return self.call_accessor(receiver, access, feedback, &[value]).map(|_| value),
        };
        if let (Slot::Overflow(index), Some(_)) = (slot, next_shape)
            && index == overflow_capacity(index)
        {
            self.grow_overflow(receiver, index);
        }
        let (holder, field) = self.locate(receiver, slot, feedback.name);
        self.emit(SimplifiedOp::StoreField(field), &[holder, value]);
        self.note_write_to(receiver);
        if let Some(shape) = next_shape {
            let shape_node = self.graph.leaf(SimplifiedOp::Shape(shape));
            self.store(receiver, Field::SHAPE, shape_node);
            self.hint_shape(receiver, shape);
        }
        Ok(value)
    }

    /// Moves an object's full overflow storage, of `count` slots, to a larger one.
    fn grow_overflow(&mut self, object: NodeId, count: u32) {
        let field = |index| Field::property(Slot::Overflow(index), None);
        let old = self.load(object, Field::OVERFLOW);
        let mut values: Vec<_> = (0..count).map(|index| self.load(old, field(index))).collect();
        values.resize(overflow_capacity(count + 1) as usize, self.undefined());
        let grown = self.allocate_storage((0..).map(field).zip(values).collect());
        self.store(object, Field::OVERFLOW, grown);
    }

    /// Calls a getter, or, given a value, a setter.
    fn call_accessor(
        &mut self,
        receiver: NodeId,
        access: PropertyAccess,
        feedback: &PropertyFeedback,
        arguments: &[NodeId],
    ) -> Flow<NodeId> {
        let invocation =
            Invocation { this: receiver, arguments, purpose: Purpose::Accessor, frequency: 1.0 };
        match (access, feedback.own_accessor) {
            (PropertyAccess::InheritedAccessor(function), _) => {
                self.call_constant(function, invocation, &Default::default())
            }
            (PropertyAccess::OwnAccessor(slot), Some(seen)) => {
                // Each object that a literal makes has closures of its own.
                let pair = self.load_slot(receiver, slot, feedback.name);
                let callee = self
                    .load(pair, if arguments.is_empty() { Field::GETTER } else { Field::SETTER });
                self.call_targets(
                    callee,
                    &[crate::broker::CallTarget { callee: seen, has_siblings: true }],
                    invocation,
                    &Default::default(),
                )
            }
            _ => unreachable!("{access:?} is no accessor"),
        }
    }
}
