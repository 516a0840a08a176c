//! What an import names: a file next to the importer, or a `data:` URL that holds the module.

use std::path::{Path, PathBuf};

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

pub const DATA_URL: &str = "data:text/javascript,";

/// The name of the module that `specifier` stands for in the module `importer`.
pub fn resolve(importer: &Path, specifier: &str) -> PathBuf {
    match inline_text(Path::new(specifier)) {
        // Paths are compared by their components, so no slash of the text may show.
        Some(text) => format!("{DATA_URL}{}", utf8_percent_encode(&text, NON_ALPHANUMERIC)).into(),
        // Such a module is in no folder, so this names no file.
        None if inline_text(importer).is_some() => format!("{specifier} from a data: URL").into(),
        None => importer.with_file_name(specifier).components().collect(),
    }
}

/// The module's text, if its name is a `data:` URL.
pub fn inline_text(name: &Path) -> Option<String> {
    let encoded = name.to_str()?.strip_prefix(DATA_URL)?;
    Some(percent_decode_str(encoded).decode_utf8_lossy().into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_data_url_keeps_its_text_wherever_it_is_imported() {
        let name = |text| resolve(Path::new("a/b.mjs"), &format!("{DATA_URL}{text}"));
        assert_eq!(inline_text(&name("1%20//%C3%A9")).unwrap(), "1 //é");
        assert_eq!(inline_text(&resolve(&name("1"), "javascript,2")), None);
        assert_ne!(name("1//2"), name("1/2"));
        assert_eq!(resolve(Path::new("a/b.mjs"), "./c.mjs"), Path::new("a/c.mjs"));
    }
}
