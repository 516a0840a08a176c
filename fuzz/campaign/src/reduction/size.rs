//! How large a program is.

/// Without white space and comment lines.
#[derive(Clone, Copy)]
pub struct Size {
    pub lines: usize,
    pub characters: usize,
}

impl Size {
    pub fn of(text: &str) -> Size {
        let code = text.lines().map(str::trim).filter(|l| !l.is_empty() && !l.starts_with("//"));
        let characters = code.clone().flat_map(str::chars).filter(|c| !c.is_whitespace()).count();
        Size { lines: code.count(), characters }
    }
}
