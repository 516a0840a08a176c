//! Changes to a text that nest, by the spans of its syntax tree.

use oxc_span::Span;

#[derive(Default)]
pub struct Edits(Vec<Edit>);

struct Edit {
    span: Span,
    /// Orders the edits at one place: first what closes, innermost first, and then what opens.
    rank: isize,
    text: String,
}

impl Edits {
    /// A node has to be wrapped before the nodes inside it.
    pub fn wrap(&mut self, span: Span, before: impl Into<String>, after: &str) {
        self.insert(span.start, before);
        let rank = -(self.0.len() as isize);
        self.0.push(Edit { span: Span::empty(span.end), rank, text: after.to_owned() });
    }

    pub fn insert(&mut self, at: u32, text: impl Into<String>) {
        let rank = self.0.len() as isize;
        self.0.push(Edit { span: Span::empty(at), rank, text: text.into() });
    }

    /// No other edit may lie inside `span`.
    pub fn replace(&mut self, span: Span, text: impl Into<String>) {
        self.0.push(Edit { span, rank: isize::MAX, text: text.into() });
    }

    pub fn apply(&mut self, source: &str) -> String {
        self.0.sort_by_key(|edit| (edit.span.start, edit.rank));
        let (mut text, mut copied) = (String::new(), 0);
        for edit in &self.0 {
            text += &source[copied..edit.span.start as usize];
            text += &edit.text;
            copied = edit.span.end as usize;
        }
        text + &source[copied..]
    }

    /// Where the byte at `offset` in the result of [`Edits::apply`] came from.
    pub fn original_offset(&self, offset: u32) -> u32 {
        let mut growth = 0;
        for edit in &self.0 {
            let start = i64::from(edit.span.start) + growth;
            if i64::from(offset) < start {
                break;
            }
            if i64::from(offset) < start + edit.text.len() as i64 {
                return edit.span.start;
            }
            growth += edit.text.len() as i64 - i64::from(edit.span.size());
        }
        (i64::from(offset) - growth) as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrappers_nest_and_each_kept_byte_is_traced_back() {
        let (source, mut edits) = ("ab cd", Edits::default());
        edits.wrap(Span::new(0, 2), "{", "}");
        edits.wrap(Span::new(0, 2), "(", ")");
        edits.insert(2, ";");
        edits.replace(Span::new(3, 4), "XYZ");
        let text = edits.apply(source);
        assert_eq!(text, "{(ab)}; XYZd");
        for kept in ['a', 'b', ' ', 'd'] {
            let original = edits.original_offset(text.find(kept).unwrap() as u32);
            assert_eq!(Some(original as usize), source.find(kept));
        }
    }
}
