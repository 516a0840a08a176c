//! Moves that have to happen all at once: a jump's arguments to its parameters, and a call's to its
//! registers. A move is made once no other has yet to read what it overwrites. What is left then are
//! cycles, and each is opened with a scratch register.

use super::allocation::{Allocation, Home};
use super::emitter::Emitter;
use super::registers::{COUNT, RAX, XMM0};

#[derive(Default)]
pub(super) struct Moves {
    targets: Vec<Home>,
    /// For each register and each slot.
    places: Vec<Place>,
    /// They read nothing, and so go last.
    constants: Vec<(Home, Home)>,
}

#[derive(Clone, Copy, Default)]
struct Place {
    /// What has yet to be moved here.
    source: Home,
    /// How many moves have yet to read it.
    readers: u32,
}

impl Moves {
    pub fn new(allocation: &Allocation) -> Moves {
        let places = vec![Place::default(); COUNT + allocation.frame_words as usize];
        Moves { places, ..Moves::default() }
    }

    pub fn add(&mut self, to: Home, from: Home) {
        match from {
            _ if to == from || to == Home::None => {}
            Home::Constant(_) => self.constants.push((to, from)),
            _ => {
                self.targets.push(to);
                self.place(to).source = from;
                self.place(from).readers += 1;
            }
        }
    }

    fn place(&mut self, home: Home) -> &mut Place {
        match home {
            Home::Register(register) => &mut self.places[register.index()],
            Home::Slot(slot) => &mut self.places[COUNT + slot as usize],
            Home::Constant(_) | Home::None => unreachable!("{home:?} is no place"),
        }
    }

    /// The source of the move to this place, which then counts as made.
    fn take(&mut self, to: Home) -> Option<Home> {
        let from =
            Some(std::mem::take(&mut self.place(to).source)).filter(|&it| it != Home::None)?;
        self.place(from).readers -= 1;
        Some(from)
    }
}

impl Emitter<'_> {
    /// Only a jump moves a slot to a slot, and it has no use for `xmm0`.
    pub fn make_moves(&mut self) {
        for index in 0..self.moves.targets.len() {
            let mut to = self.moves.targets[index];
            while self.moves.place(to).readers == 0
                && let Some(from) = self.moves.take(to)
            {
                self.copy(to, from, XMM0);
                to = from;
            }
        }
        while let Some(first) = self.moves.targets.pop() {
            if self.moves.place(first).source != Home::None {
                self.fetch(RAX, first);
            }
            let mut to = first;
            while let Some(from) = self.moves.take(to) {
                self.copy(to, if from == first { Home::Register(RAX) } else { from }, XMM0);
                to = from;
            }
        }
        while let Some((to, constant)) = self.moves.constants.pop() {
            self.copy(to, constant, RAX);
        }
    }
}
