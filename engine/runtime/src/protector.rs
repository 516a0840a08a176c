//! Protectors: facts of the form "these builtins are as the library made them", on which the fast
//! paths of builtins and compiled code rest.
//!
//! Any change to an object that a protector covers breaks its watch. The next question compares
//! the properties with their originals and starts a new watch, so a polyfill next to them costs
//! no fast path.

use birdstrike_base::layout::Class;

use crate::heap::{Gc, Trace};
use crate::{Attributes, Intrinsic, Object, PropertyKey, Value, Vm, Watch};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protector {
    /// Iterating an array, and closing its iterator, runs no program code.
    ArrayIteration,
    /// The species of an array is `Array`, and `concat` spreads it.
    ArraySpecies,
    /// A promise has the standard `then`, and its constructor and species are `Promise`.
    Promise,
    /// A regular expression has the standard methods, flags and species.
    RegExp,
}

impl Protector {
    pub(crate) const COUNT: usize = Protector::RegExp as usize + 1;

    /// The prototype of the objects that the fact is about.
    fn prototype(self) -> Intrinsic {
        match self {
            Protector::ArrayIteration | Protector::ArraySpecies => Intrinsic::ArrayPrototype,
            Protector::Promise => Intrinsic::PromisePrototype,
            Protector::RegExp => Intrinsic::RegExpPrototype,
        }
    }
}

/// A property as the library made it. `None` says that the whole prototype chain lacks it.
#[derive(Clone, Copy, Trace)]
struct Original {
    holder: Object,
    key: PropertyKey,
    stored: Option<Value>,
}

#[derive(Trace)]
pub(crate) struct Protection {
    originals: Vec<Original>,
    /// Whether all were intact, and the watch that says that none has changed since.
    verdict: Option<(bool, Gc<Watch>)>,
}

impl Original {
    fn is_intact(self, vm: &mut Vm) -> bool {
        let Some(stored) = self.stored else {
            let chain: Vec<_> =
                std::iter::successors(Some(self.holder), |link| link.prototype(vm)).collect();
            let lacks = |link: Object| {
                !matches!(link.class(), Class::Proxy | Class::CallableProxy)
                    && link.own_property(vm, self.key).is_none()
            };
            return chain.into_iter().all(lacks);
        };
        // Assigning a variable breaks no watch.
        self.holder.own_property(vm, self.key).is_some_and(|property| {
            property.stored == stored && !property.attributes.has(Attributes::VARIABLE)
        })
    }
}

impl Vm {
    /// Records the properties that a protector covers. No program may have seen their holders yet,
    /// so the library must install all of those together.
    pub fn protect(&mut self, protector: Protector, properties: &[(Intrinsic, PropertyKey)]) {
        let original = |&(holder, key)| {
            let holder = self.intrinsic(holder);
            let stored = holder.own_property(self, key).map(|property| property.stored);
            Original { holder, key, stored }
        };
        let originals = properties.iter().map(original).collect();
        self.realm.protections[protector as usize] = Some(Protection { originals, verdict: None });
    }

    /// If the fact is true now, a watch that holds for as long as it surely is.
    #[inline]
    pub fn protector_watch(&mut self, protector: Protector) -> Option<Gc<Watch>> {
        let protection = self.realm.protections[protector as usize].as_ref()?;
        let (is_intact, watch) = match protection.verdict {
            Some(verdict) if verdict.1.holds() => verdict,
            _ => self.judge(protector)?,
        };
        is_intact.then_some(watch)
    }

    #[cold]
    fn judge(&mut self, protector: Protector) -> Option<(bool, Gc<Watch>)> {
        let originals = self.realm.protections[protector as usize].as_ref()?.originals.clone();
        let is_intact = originals.iter().all(|original| original.is_intact(self));
        let watch = Watch::new(&mut self.heap);
        for same_holder in originals.chunk_by(|left, right| left.holder == right.holder) {
            watch.follow(self.chain_watch(same_holder[0].holder.shape()));
        }
        let protection = self.realm.protections[protector as usize].as_mut()?;
        Some(*protection.verdict.insert((is_intact, watch)))
    }

    /// Whether the fact is true of this object: it has the standard prototype, and no named
    /// property of its own other than a regular expression's `lastIndex`. The answer decides how many
    /// steps are counted, so it must not depend on whether the shape is shared.
    #[inline]
    pub fn is_protected(&mut self, protector: Protector, object: Object) -> bool {
        let shape = &self.shapes[object.shape()];
        shape.slot_count == u32::from(protector == Protector::RegExp)
            && shape.prototype == self.installed_intrinsic(protector.prototype())
            && self.protector_watch(protector).is_some()
    }
}
