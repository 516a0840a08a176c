//! The JSON files of a campaign's folder, and what is left of a damaged one.

use std::fmt;
use std::path::Path;

use serde::de::{DeserializeOwned, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};

use crate::{Error, storage};

/// The version of every record.
const FORMAT: u32 = 1;
/// Far more than any record has.
const MAX_FIELDS: usize = 64;

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    format: u32,
    #[serde(flatten)]
    contents: T,
}

pub(crate) fn write(path: &Path, contents: &impl Serialize) -> Result<(), Error> {
    let json = serde_json::to_string_pretty(&Versioned { format: FORMAT, contents });
    storage::write(path, json.expect("stored records are plain data") + "\n")
}

/// The record, or its remains. The only error is a later format.
pub(crate) fn read<T: DeserializeOwned>(path: &Path) -> Result<Result<T, Remains>, Error> {
    let bytes = match storage::read(path) {
        Ok(bytes) => bytes,
        Err(problem) => return Ok(Err(Remains { problem, fields: Map::new() })),
    };
    let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    let mut fields = Map::new();
    // Any error shows again below.
    let _ = serde_json::Deserializer::from_slice(json).deserialize_map(LeadingFields(&mut fields));
    if let Some(found) = fields.get("format").and_then(Value::as_u64)
        && found > FORMAT.into()
    {
        return Err(Error::LaterFormat { path: path.to_owned(), found });
    }
    Ok(match serde_json::from_slice::<Versioned<T>>(json) {
        Ok(record) => Ok(record.contents),
        Err(error) => Err(Remains { problem: format!("is damaged: {error}"), fields }),
    })
}

/// What can be read of a record that is missing, cut short or garbled.
pub(crate) struct Remains {
    pub problem: String,
    /// Those before the first syntax error.
    fields: Map<String, Value>,
}

impl Remains {
    pub fn field<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        T::deserialize(self.fields.get(name)?).ok()
    }

    /// `guess`, with each remaining field that is valid in place of its own.
    pub fn complete<T: Serialize + DeserializeOwned>(&self, guess: T) -> T {
        self.fields.iter().fold(guess, |best, (name, value)| {
            let mut record = serde_json::to_value(&best).expect("stored records are plain data");
            record[name] = value.clone();
            serde_json::from_value(record).unwrap_or(best)
        })
    }
}

/// Keeps the fields that it has read when an error stops it.
struct LeadingFields<'a>(&'a mut Map<String, Value>);

impl<'de> Visitor<'de> for LeadingFields<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while self.0.len() < MAX_FIELDS
            && let Some((name, value)) = map.next_entry()?
        {
            self.0.insert(name, value);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    struct Pair {
        first: String,
        second: Vec<u32>,
    }

    #[test]
    fn a_record_that_is_cut_anywhere_keeps_the_fields_before_the_cut() {
        let folder = tempfile::tempdir().unwrap();
        let (path, pair) = (folder.path().join("a"), Pair { first: "é".into(), second: vec![12] });
        write(&path, &pair).unwrap();
        let whole = std::fs::read(&path).unwrap();
        for length in 0..whole.len() - 1 {
            std::fs::write(&path, &whole[..length]).unwrap();
            let text = String::from_utf8_lossy(&whole[..length]);
            let expected = Pair {
                first: if text.contains("\"é\"") { pair.first.clone() } else { String::new() },
                second: if text.contains(']') { pair.second.clone() } else { Vec::new() },
            };
            let remains = read::<Pair>(&path).unwrap().unwrap_err();
            assert_eq!(remains.complete(Pair::default()), expected, "{text}");
        }
    }
}
