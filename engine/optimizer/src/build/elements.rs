//! `object[index]`, specialized for the element kinds that the feedback has seen.

use birdstrike_base::faults::Fault;
use birdstrike_base::feedback::{ElementFeedback, KindSet};
use birdstrike_base::layout::ElementKind;
use birdstrike_bytecode::{BinaryOp, ElementSlot};

use super::{Builder, Flow};
use crate::ir::{
    Condition, Elements, Field, JsOp, NodeId, Op, Reason, Simplified, SimplifiedOp, TypeTest,
};
use crate::rules::Rule;

const MAX_CASES: usize = 3;

/// Element kinds that one piece of code can access.
#[derive(Clone, Copy)]
pub(super) struct Case {
    pub kinds: KindSet,
    /// The widest of them.
    pub widest: ElementKind,
}

/// Groups the kinds. A load cannot treat boxed and unboxed elements alike, but a store can, by
/// widening the array first.
pub(super) fn group_kinds(kinds: KindSet, is_store: bool) -> Option<Vec<Case>> {
    let mut cases: Vec<Case> = Vec::new();
    for kind in kinds.iter() {
        let shares_code = |case: &&mut Case| {
            kind.is_dense_array()
                && case.widest.is_dense_array()
                && (is_store || kind.is_double_array() == case.widest.is_double_array())
        };
        match cases.iter_mut().find(shares_code) {
            Some(case) => {
                *case = Case { kinds: case.kinds.with(kind), widest: case.widest.join(kind) }
            }
            None => cases.push(Case { kinds: KindSet::of(kind), widest: kind }),
        }
    }
    // A packed array is a holey one that happens to have no holes.
    for case in
        cases.iter_mut().filter(|case| case.widest.is_dense_array() && case.widest.is_holey())
    {
        case.kinds = ElementKind::ALL
            .into_iter()
            .filter(|kind| case.kinds.iter().any(|seen| seen.to_holey() == kind.to_holey()))
            .collect();
    }
    let is_compilable = |case: &Case| {
        case.widest != ElementKind::Sparse
            && case.widest <= ElementKind::Float64
            && !(is_store && matches!(case.widest, ElementKind::String | ElementKind::Frozen))
    };
    ((1..=MAX_CASES).contains(&cases.len()) && cases.iter().all(is_compilable)).then_some(cases)
}

impl Builder<'_> {
    pub(super) fn get_element(
        &mut self,
        object: NodeId,
        key: NodeId,
        slot: ElementSlot,
    ) -> Flow<NodeId> {
        let seen = self.broker.element_feedback(self.function(), slot);
        if let Some(result) = self.access_by_symbol(object, key, None, slot) {
            return result;
        }
        if seen.contains(ElementFeedback::NAME) && self.allows(Rule::ProbeByKey) {
            let cached = self.emit(SimplifiedOp::ProbeByKey, &[object, key]);
            return self.cached_or_call(cached, JsOp::GetElement, &[object, key]);
        }
        let may_be_absent = seen.contains(ElementFeedback::ABSENT);
        let Some(cases) = self.element_cases(seen, false, may_be_absent)? else {
            return Ok(self.emit_call(JsOp::GetElement, &[object, key]));
        };
        let index = self.check_index(key, seen);
        self.dispatch_on_kind(object, &cases, |builder, object, case| {
            let length = builder.element_count(object, case.widest);
            builder.access_if_in_bounds(index, length, may_be_absent, |builder, index| {
                builder.load_element(object, index, case.widest, may_be_absent)
            })
        })
    }

    pub(super) fn set_element(
        &mut self,
        object: NodeId,
        key: NodeId,
        value: NodeId,
        slot: ElementSlot,
    ) -> Flow<NodeId> {
        let seen = self.broker.element_feedback(self.function(), slot);
        if let Some(result) = self.access_by_symbol(object, key, Some(value), slot) {
            return result;
        }
        // Filling a hole must not skip a setter on a prototype.
        let fills_holes = seen.kinds().iter().any(|kind| {
            !kind.is_typed() && (kind.is_holey() || seen.contains(ElementFeedback::GROWTH))
        });
        let Some(cases) = self.element_cases(seen, true, fills_holes)? else {
            return Ok(self.emit_call(JsOp::SetElement, &[object, key, value]));
        };
        let index = self.check_index(key, seen);
        self.dispatch_on_kind(object, &cases, |builder, object, case| {
            if case.widest.is_typed() {
                builder.store_typed(
                    object,
                    index,
                    value,
                    case.widest,
                    seen.contains(ElementFeedback::ABSENT),
                )?;
            } else {
                builder.store_dense(
                    object,
                    index,
                    value,
                    case,
                    seen.contains(ElementFeedback::GROWTH),
                );
            }
            Ok(value)
        })
    }

    fn element_cases(
        &mut self,
        seen: ElementFeedback,
        is_store: bool,
        ignores_prototypes: bool,
    ) -> Flow<Option<Vec<Case>>> {
        self.cut_if_unreached(seen != ElementFeedback::default())?;
        Ok(group_kinds(seen.kinds(), is_store).filter(|_| {
            !seen.contains(ElementFeedback::GENERIC)
                && !seen.contains(ElementFeedback::SYMBOL)
                && self.may_guess(seen.0)
                && (!ignores_prototypes || self.broker.assume_no_prototype_elements())
                && self.allows(Rule::SpeculateElements)
        }))
    }

    fn check_index(&mut self, mut key: NodeId, seen: ElementFeedback) -> NodeId {
        if seen.contains(ElementFeedback::DOUBLE_KEY) {
            // Adding zero unboxes the key, and turns -0 into 0.
            let (number, zero) = (self.check(TypeTest::Number, key), self.graph.number(0));
            key = self.emit(SimplifiedOp::Number(BinaryOp::Add), &[number, zero]);
        }
        self.check(TypeTest::Int32, key)
    }

    pub(super) fn dispatch_on_kind(
        &mut self,
        object: NodeId,
        cases: &[Case],
        mut build: impl FnMut(&mut Self, NodeId, Case) -> Flow<NodeId>,
    ) -> Flow<NodeId> {
        let cell = self.check(TypeTest::Cell, object);
        let kind = self.load(cell, Field::ELEMENT_KIND);
        let applies = |builder: &mut Self, case: &Case| {
            builder.emit(SimplifiedOp::IsElementKind(case.kinds), &[kind])
        };
        self.dispatch(cases, Some(Reason::WrongElementKind), applies, |builder, &case| {
            build(builder, cell, case)
        })
    }

    /// The bound for the indices of an object of this kind.
    fn element_count(&mut self, object: NodeId, kind: ElementKind) -> NodeId {
        match kind {
            ElementKind::String => self.load(object, Field::STRING_LENGTH),
            ElementKind::Plain => {
                let storage = self.load(object, Field::ELEMENTS);
                self.load(storage, Field::CAPACITY)
            }
            _ => {
                self.load(object, if kind.is_typed() { Field::TYPED_LENGTH } else { Field::LENGTH })
            }
        }
    }

    /// An index past the end gives `undefined` if `may_be_absent`, and otherwise deoptimizes. A
    /// negative one always does: it is the name of a property.
    fn access_if_in_bounds(
        &mut self,
        index: NodeId,
        length: NodeId,
        may_be_absent: bool,
        access: impl FnOnce(&mut Self, NodeId) -> Flow<NodeId>,
    ) -> Flow<NodeId> {
        let limit = if may_be_absent { self.graph.number(i32::MAX) } else { length };
        let index = self.emit(SimplifiedOp::CheckBounds, &[index, limit]);
        if !may_be_absent {
            return access(self, index);
        }
        let is_in_bounds =
            self.emit(SimplifiedOp::NumberCompare(Condition::Less), &[index, length]);
        self.if_else(
            is_in_bounds,
            |builder| access(builder, index),
            |builder| Ok(builder.undefined()),
        )
    }

    /// Loads an element that is in bounds.
    pub(super) fn load_element(
        &mut self,
        object: NodeId,
        index: NodeId,
        kind: ElementKind,
        may_be_hole: bool,
    ) -> Flow<NodeId> {
        if kind == ElementKind::String {
            let unit = self.emit(SimplifiedOp::StringCodeUnit, &[object, index]);
            return Ok(self.emit(SimplifiedOp::StringFromCodeUnit, &[unit]));
        }
        let kind = if kind == ElementKind::Frozen { ElementKind::PackedAny } else { kind };
        let storage =
            self.load(object, if kind.is_typed() { Field::TYPED_DATA } else { Field::ELEMENTS });
        let element = self.emit(SimplifiedOp::LoadElement(Elements(kind)), &[storage, index]);
        if kind == ElementKind::HoleyDouble && !self.options.planted(Fault::HoleyDoubleReadAsValue)
        {
            let is_hole = self.emit(SimplifiedOp::IsDoubleHole, &[element]);
            if may_be_hole {
                return self.if_else(is_hole, |builder| Ok(builder.undefined()), |_| Ok(element));
            }
            self.emit(Op::DeoptimizeIf(true, Reason::Hole), &[is_hole]);
        } else if kind.is_holey() && !kind.is_double_array() {
            return Ok(self.emit(
                if may_be_hole {
                    Simplified(SimplifiedOp::HoleToUndefined)
                } else {
                    Simplified(SimplifiedOp::Check(TypeTest::NotHole))
                },
                &[element],
            ));
        }
        Ok(element)
    }

    /// The value, checked to fit dense elements of this kind.
    pub(super) fn check_fits(&mut self, value: NodeId, kind: ElementKind) -> NodeId {
        match kind {
            _ if kind.is_int32_array() => self.check(TypeTest::Int32, value),
            _ if kind.is_double_array() => self.check(TypeTest::Number, value),
            _ => value,
        }
    }

    pub(super) fn store_dense(
        &mut self,
        object: NodeId,
        mut index: NodeId,
        value: NodeId,
        case: Case,
        may_grow: bool,
    ) {
        let kind = case.widest;
        let value = self.check_fits(value, kind);
        if case.kinds.iter().any(|seen| seen.to_holey() != kind.to_holey()) {
            self.emit(SimplifiedOp::WidenElements(kind.to_packed()), &[object]);
        }
        if may_grow {
            self.emit(SimplifiedOp::GrowElements(kind != ElementKind::Plain), &[object, index]);
        } else {
            let length = self.element_count(object, kind);
            index = self.emit(SimplifiedOp::CheckBounds, &[index, length]);
        }
        let storage = self.load(object, Field::ELEMENTS);
        self.emit(SimplifiedOp::StoreElement(Elements(kind)), &[storage, index, value]);
        self.note_write_to(object);
    }

    fn store_typed(
        &mut self,
        array: NodeId,
        index: NodeId,
        value: NodeId,
        kind: ElementKind,
        may_be_absent: bool,
    ) -> Flow<NodeId> {
        let mut number = self.check(TypeTest::Number, value);
        if kind == ElementKind::Uint8Clamped {
            number = self.emit(SimplifiedOp::NumberToUint8Clamped, &[number]);
        }
        let length = self.element_count(array, kind);
        self.access_if_in_bounds(index, length, may_be_absent, |builder, index| {
            let data = builder.load(array, Field::TYPED_DATA);
            builder.emit(SimplifiedOp::StoreElement(Elements(kind)), &[data, index, number]);
            builder.note_write_to(array);
            Ok(builder.undefined())
        })
    }
}
