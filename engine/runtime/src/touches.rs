//! The record of a run's *touches*: its uses of behaviour that the standard leaves open.

use std::rc::Rc;

use birdstrike_base::touch::{Touch, TouchKind};
use birdstrike_bytecode::Source;

use crate::Vm;

#[derive(Default)]
pub struct Touches {
    /// The first of each kind.
    pub all: Vec<Touch>,
    /// For each of those, its script and its byte there.
    pub places: Vec<Option<(String, u32)>>,
    /// How many lines the run has printed.
    pub(crate) prints: u64,
}

impl Vm {
    /// Notes that the program used behaviour that the standard leaves open.
    pub fn touch(&mut self, kind: TouchKind) {
        if !self.has_touched(kind) {
            let site = self.running_site().filter(|site| site.is_in_program());
            let code = site.map(|site| (Rc::clone(&site.function.code), site.offset));
            let place = code.as_ref().map(|(code, at)| (&*code.source, code.positions[at.index()]));
            self.touch_at(kind, place);
        }
    }

    pub(crate) fn touch_at(&mut self, kind: TouchKind, place: Option<(&Source, u32)>) {
        if !self.has_touched(kind) {
            let line = place.map_or(0, |(source, byte)| source.position(byte).line);
            self.touches.all.push(Touch::new(kind, line, self.touches.prints));
            self.touches.places.push(place.map(|(source, byte)| (source.name.clone(), byte)));
        }
    }

    pub fn has_touched(&self, kind: TouchKind) -> bool {
        self.touches.all.iter().any(|touch| touch.kind == kind)
    }
}
