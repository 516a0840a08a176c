//! Replacements in the text of a program that are tried in sets, of which none may overlap.

use std::collections::BTreeMap;

use oxc_span::{GetSpan, Span};

/// Replacements that are tried together. They must not overlap.
#[derive(Default)]
pub struct Change {
    edits: Vec<(Span, String)>,
}

impl Change {
    pub fn replace(node: &impl GetSpan, text: impl Into<String>) -> Self {
        Change::default().and(node, text)
    }

    pub fn delete(node: &impl GetSpan) -> Self {
        Change::replace(node, "")
    }

    pub fn insert(offset: u32, text: impl Into<String>) -> Self {
        Change::replace(&Span::empty(offset), text)
    }

    pub fn wrap(node: &impl GetSpan, before: impl Into<String>, after: &str) -> Self {
        Change::rewrap(node, before, node, after)
    }

    /// Keeps `inner`, and replaces the rest of `outer` by what comes before and after it.
    pub fn rewrap(
        outer: &impl GetSpan,
        before: impl Into<String>,
        inner: &impl GetSpan,
        after: &str,
    ) -> Self {
        let (outer, inner) = (outer.span(), inner.span());
        Change::replace(&Span::new(outer.start, inner.start), before)
            .and(&Span::new(inner.end, outer.end), after)
    }

    pub fn and(mut self, node: &impl GetSpan, text: impl Into<String>) -> Self {
        self.edits.push((node.span(), text.into()));
        self
    }

    pub fn join(mut self, other: Change) -> Self {
        self.edits.extend(other.edits);
        self
    }

    /// The text that each edit removes and inserts, which identifies a change wherever it has moved.
    pub fn texts<'a>(&'a self, source: &'a str) -> Vec<(&'a str, &'a str)> {
        self.edits.iter().map(|(span, text)| (span.source_text(source), text.as_str())).collect()
    }

    /// The text of `region` after this change.
    pub fn applied_within(&self, source: &str, region: Span) -> String {
        let mut patch = Patch::default();
        patch.add(self);
        patch.apply_within(source, region)
    }
}

/// Several changes, of which none overlaps another.
#[derive(Default)]
pub struct Patch<'c> {
    edits: BTreeMap<(u32, u32), &'c str>,
}

impl<'c> Patch<'c> {
    /// Adds a whole change, or nothing if it overlaps itself or an earlier one.
    pub fn add(&mut self, change: &'c Change) -> bool {
        for (index, (span, text)) in change.edits.iter().enumerate() {
            let key = (span.start, span.end);
            let overlaps_earlier = self
                .edits
                .range(..=key)
                .next_back()
                .is_some_and(|(&other, _)| other.1 > span.start || other == key);
            let overlaps_later =
                self.edits.range(key..).next().is_some_and(|(other, _)| other.0 < span.end);
            if overlaps_earlier || overlaps_later {
                for (added, _) in &change.edits[..index] {
                    self.edits.remove(&(added.start, added.end));
                }
                return false;
            }
            self.edits.insert(key, text);
        }
        true
    }

    pub fn apply(&self, source: &str) -> String {
        self.apply_within(source, Span::new(0, source.len() as u32))
    }

    fn apply_within(&self, source: &str, region: Span) -> String {
        let mut result = String::new();
        let mut copied = region.start;
        for (&(start, end), text) in
            self.edits.iter().filter(|(key, _)| region.start <= key.0 && key.1 <= region.end)
        {
            result.push_str(Span::new(copied, start).source_text(source));
            result.push_str(text);
            copied = end;
        }
        result + Span::new(copied, region.end).source_text(source)
    }
}
