//! Literals, closures, contexts and arguments objects, allocated inline where they are small.

use birdstrike_base::layout::{Class, ElementKind, MAX_INLINE_ALLOCATION, Slot, storage};
use birdstrike_bytecode::{ArraySlot, FunctionIndex, ObjectSlot};

use super::Builder;
use crate::broker::{ArraySite, ObjectLayout, StandardCell, StandardLayout};
use crate::ir::{
    Allocation, Constant, Elements, Field, HeapRef, Inputs, JsOp, NodeId, Op, SimplifiedOp,
};
use crate::rules::Rule;

fn fits_inline(words: usize) -> bool {
    words < (MAX_INLINE_ALLOCATION / 8) as usize
}

impl Builder<'_> {
    fn allocate(
        &mut self,
        allocation: Allocation,
        fields: impl IntoIterator<Item = (Field, NodeId)>,
    ) -> NodeId {
        let cell = self.emit(SimplifiedOp::Allocate(allocation), &[]);
        for (field, value) in fields {
            self.emit(SimplifiedOp::StoreField(field), &[cell, value]);
        }
        cell
    }

    fn storage_allocation(class: Class, capacity: usize) -> Allocation {
        Allocation {
            class,
            kind: ElementKind::Plain,
            shape_or_capacity: capacity as u32,
            size: storage::word(capacity as u32),
        }
    }

    /// A storage with one word for each field.
    pub(super) fn allocate_storage(&mut self, fields: Vec<(Field, NodeId)>) -> NodeId {
        self.allocate(Self::storage_allocation(Class::Values, fields.len()), fields)
    }

    fn allocate_elements(&mut self, kind: ElementKind, values: &[NodeId]) -> NodeId {
        if values.is_empty() && !kind.is_double_array() {
            return self.standard_cell(StandardCell::EmptyStorage);
        }
        let class = if kind.is_double_array() { Class::Bytes } else { Class::Values };
        let storage = self.allocate(Self::storage_allocation(class, values.len()), []);
        for (index, &value) in (0..).zip(values) {
            let index = self.graph.number(index);
            self.emit(SimplifiedOp::StoreElement(Elements(kind)), &[storage, index, value]);
        }
        storage
    }

    fn allocate_object(
        &mut self,
        class: Class,
        layout: ObjectLayout,
        (kind, elements): (ElementKind, &[NodeId]),
        fields: &[(Field, NodeId)],
    ) -> NodeId {
        let (overflow, elements) = (
            self.standard_cell(StandardCell::EmptyStorage),
            self.allocate_elements(kind, elements),
        );
        let allocation =
            Allocation { class, kind, shape_or_capacity: layout.shape.0, size: layout.size };
        let object = self.allocate(
            allocation,
            [(Field::OVERFLOW, overflow), (Field::ELEMENTS, elements)]
                .iter()
                .chain(fields)
                .copied(),
        );
        self.hint_shape(object, layout.shape);
        object
    }

    fn standard_cell(&mut self, cell: StandardCell) -> NodeId {
        let cell = self.broker.standard_cell(cell);
        self.graph.cell(cell)
    }

    fn emit_with_context(&mut self, op: impl Into<Op>, context: NodeId) -> NodeId {
        self.append(op, Inputs { context: Some(context), ..Inputs::default() })
    }

    pub(super) fn create_context(&mut self, parent: NodeId, size: u32) -> NodeId {
        if !(fits_inline(size as usize + 1) && self.allows(Rule::AllocateInline)) {
            return self.emit_with_context(JsOp::CreateContext, parent);
        }
        let undefined = self.undefined();
        let slots = (0..size).map(|index| (Field::context_slot(index), undefined));
        self.allocate_storage([(Field::CONTEXT_PARENT, parent)].into_iter().chain(slots).collect())
    }

    pub(super) fn clone_context(&mut self, context: NodeId, size: u32) -> NodeId {
        if !(fits_inline(size as usize + 1) && self.allows(Rule::AllocateInline)) {
            return self.emit_with_context(JsOp::CloneContext, context);
        }
        let fields = [Field::CONTEXT_PARENT].into_iter().chain((0..size).map(Field::context_slot));
        let copies = fields.map(|field| (field, self.load(context, field))).collect();
        self.allocate_storage(copies)
    }

    pub(super) fn create_closure(&mut self, index: FunctionIndex, context: NodeId) -> NodeId {
        let function = self.broker.child_function(self.function(), index);
        let is_plain = self.frame().view.code.functions[index.index()].coroutine.is_none();
        let closure = if is_plain && self.allows(Rule::AllocateInline) {
            let layout = self.broker.standard_layout(StandardLayout::Closure);
            let fields = [(Field::SHARED, self.graph.cell(function)), (Field::CONTEXT, context)];
            self.allocate_object(Class::Closure, layout, (ElementKind::Plain, &[]), &fields)
        } else {
            self.emit_with_context(JsOp::CreateClosure, context)
        };
        self.closures.insert(closure, function);
        closure
    }

    pub(super) fn create_object(&mut self, slot: ObjectSlot, values: &[NodeId]) -> NodeId {
        match self.broker.literal_layout(self.function(), slot) {
            Some((layout, names)) if self.allows(Rule::AllocateInline) => {
                let fields = (0..)
                    .zip(names)
                    .map(|(index, name)| inline_slot(Class::Object, index, Some(name)));
                self.allocate_object(
                    Class::Object,
                    layout,
                    (ElementKind::Plain, &[]),
                    &fields.zip(values.iter().copied()).collect::<Vec<_>>(),
                )
            }
            _ => self.emit(JsOp::CreateObject, values),
        }
    }

    /// The receiver for a constructor with this prototype.
    pub(super) fn create_instance(&mut self, prototype: HeapRef) -> NodeId {
        let layout = self.broker.instance_layout(prototype);
        self.allocate_object(Class::Object, layout, (ElementKind::Plain, &[]), &[])
    }

    pub(super) fn create_array(&mut self, slot: ArraySlot, values: &[NodeId]) -> NodeId {
        let site = self.broker.array_site(self.function(), slot);
        if fits_inline(values.len())
            && self.may_guess(site.kind)
            && self.allows(Rule::AllocateInline)
        {
            self.allocate_array(site, values)
        } else {
            self.emit(JsOp::CreateArray, values)
        }
    }

    /// Guesses that the values fit the kind that the site's arrays have had.
    pub(super) fn allocate_array(&mut self, site: ArraySite, values: &[NodeId]) -> NodeId {
        let hole = self.graph.constant(Constant::Hole);
        let kind = if values.contains(&hole) { site.kind.to_holey() } else { site.kind };
        let fit = |&value: &NodeId| match value {
            _ if value != hole => self.check_fits(value, kind),
            _ if kind.is_double_array() => self.graph.leaf(SimplifiedOp::DoubleHole),
            _ => hole,
        };
        let elements: Vec<_> = values.iter().map(fit).collect();
        let fields = [
            (Field::LENGTH, self.graph.number(values.len() as u32)),
            (Field::ARRAY_SITE, self.graph.number(site.id)),
        ];
        let layout = self.broker.standard_layout(StandardLayout::Array);
        let array = self.allocate_object(Class::Array, layout, (kind, &elements), &fields);
        self.latest_array =
            (!values.contains(&hole)).then_some((array, self.state.effect, elements));
        array
    }

    /// The rest parameter of the function that is being inlined.
    pub(super) fn create_inlined_rest(
        &mut self,
        callee: NodeId,
        arguments: &[NodeId],
        rest: &[NodeId],
    ) -> NodeId {
        if fits_inline(rest.len()) && self.allows(Rule::AllocateRest) {
            self.allocate_array(ArraySite { id: 0, kind: ElementKind::PackedAny }, rest)
        } else {
            self.emit(JsOp::CreateInlinedRest, &[&[callee], arguments].concat())
        }
    }

    /// The arguments object of the function that is being inlined.
    pub(super) fn create_inlined_arguments(&mut self, callee: NodeId, values: &[NodeId]) -> NodeId {
        if !(fits_inline(values.len()) && self.allows(Rule::AllocateInline)) {
            return self.emit(JsOp::CreateInlinedArguments, &[&[callee], values].concat());
        }
        let strict = self.frame().view.code.strict;
        let fields = [
            (Field::INTERNAL, self.undefined()),
            (inline_slot(Class::Arguments, 0, None), self.graph.number(values.len() as u32)),
            (
                inline_slot(Class::Arguments, 1, None),
                if strict { self.standard_cell(StandardCell::StrictCallee) } else { callee },
            ),
            (inline_slot(Class::Arguments, 2, None), self.standard_cell(StandardCell::ArrayValues)),
        ];
        let layout = self.broker.standard_layout(StandardLayout::Arguments { strict });
        self.allocate_object(Class::Arguments, layout, (ElementKind::Plain, values), &fields)
    }
}

fn inline_slot(class: Class, index: u32, name: Option<HeapRef>) -> Field {
    Field::property(Slot::Inline(class.inline_slot(index) as u16), name)
}
