//! Vectors that the collector sees, for values that are held across a call into JavaScript.

use std::cell::Cell;
use std::rc::{Rc, Weak};

use super::{RefField, Trace, Tracer};

/// A growable list whose items stay alive until it is dropped.
pub struct RootedVec<T>(Rc<RefField<Vec<T>>>);

impl<T: Clone> RootedVec<T> {
    pub fn push(&self, item: T) {
        self.0.borrow_mut().push(item);
    }

    pub fn clear(&self) {
        self.0.borrow_mut().clear();
    }

    pub fn len(&self) -> usize {
        self.0.borrow().len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn get(&self, index: usize) -> Option<T> {
        self.0.borrow().get(index).cloned()
    }

    pub fn set(&self, index: usize, item: T) {
        self.0.borrow_mut()[index] = item;
    }

    pub fn iter(&self) -> impl Iterator<Item = T> {
        (0..).map_while(|index| self.get(index))
    }

    /// The items. The list cannot change while they are borrowed, but it can be collected over.
    pub fn as_slice(&self) -> std::cell::Ref<'_, [T]> {
        std::cell::Ref::map(self.0.borrow(), Vec::as_slice)
    }
}

/// Words that the collector reads like those of the native stack: each keeps alive what it seems
/// to point into.
pub type RootedWords = Rc<[Cell<u64>]>;

#[derive(Default)]
pub(crate) struct Roots {
    lists: Vec<Weak<dyn Trace>>,
    words: Vec<Weak<[Cell<u64>]>>,
}

impl Roots {
    pub(crate) fn root<T: Trace + 'static>(&mut self, items: Vec<T>) -> RootedVec<T> {
        // Lists mostly die in the reverse order of their making.
        while self.lists.pop_if(|list| list.strong_count() == 0).is_some() {}
        let list = Rc::new(RefField::new(items));
        self.lists.push(Rc::<RefField<Vec<T>>>::downgrade(&list));
        RootedVec(list)
    }

    pub(crate) fn root_words(&mut self, count: usize) -> RootedWords {
        while self.words.pop_if(|words| words.strong_count() == 0).is_some() {}
        let words = RootedWords::from_iter(std::iter::repeat_n(Cell::new(0), count));
        self.words.push(Rc::downgrade(&words));
        words
    }

    pub(crate) fn for_each_word(&self, mut visit: impl FnMut(usize)) {
        for words in self.words.iter().filter_map(Weak::upgrade) {
            words.iter().for_each(|word| visit(word.get() as usize));
        }
    }

    pub(crate) fn trace(&mut self, tracer: &mut Tracer) {
        self.lists.retain(|list| list.upgrade().map(|list| list.trace(tracer)).is_some());
    }
}
