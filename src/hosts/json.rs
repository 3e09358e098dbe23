//! JSON values that are left unparsed until they are needed.

use std::borrow::Cow;
use std::fmt;

use jiff::Timestamp;
use serde::Deserialize;
use serde::de::{Deserializer, Visitor};
use serde_json::value::RawValue;

/// Declares a record's fields of interest, each an optional [`Json`].
macro_rules! fields {
    ($(#[$meta:meta])* $visibility:vis $name:ident { $($(#[$field_meta:meta])* $field:ident),* $(,)? }) => {
        #[derive(Clone, Copy, Default, serde::Deserialize)]
        #[serde(default, bound(deserialize = "'de: 'a"))]
        $(#[$meta])*
        $visibility struct $name<'a> { $($(#[$field_meta])* $visibility $field: $crate::hosts::json::Json<'a>),* }
    };
}
pub(super) use fields;

/// A value of any type, borrowed from its record. Hosts change a field's type between versions and
/// between records; held like this, a surprise costs that field and not the record.
#[derive(Clone, Copy, Default)]
pub struct Json<'a>(pub &'a str);

impl<'de: 'a, 'a> Deserialize<'de> for Json<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <&RawValue>::deserialize(deserializer).map(|raw| Self(raw.get()))
    }
}

impl<'a> Json<'a> {
    pub fn is_set(self) -> bool {
        !matches!(self.0, "" | "null" | "false")
    }

    pub fn count(self) -> u64 {
        self.0.parse().unwrap_or(0)
    }

    pub fn or(self, other: Self) -> Self {
        if self.is_set() { self } else { other }
    }

    pub fn parse<T: Deserialize<'a>>(self) -> Option<T> {
        serde_json::from_str(self.0).ok()
    }

    /// An object's fields, or their defaults if it is anything else.
    pub fn fields<T: Deserialize<'a> + Default>(self) -> T {
        if self.0.starts_with('{') { self.parse().unwrap_or_default() } else { T::default() }
    }

    pub fn string(self) -> Option<Cow<'a, str>> {
        let inside = self.0.strip_prefix('"')?.strip_suffix('"')?;
        if !inside.contains('\\') {
            return Some(Cow::Borrowed(inside));
        }
        serde_json::Deserializer::from_str(self.0).deserialize_bytes(Lossy).ok().map(Cow::Owned)
    }

    pub fn owned(self) -> Option<String> {
        self.string().filter(|text| !text.is_empty()).map(Cow::into_owned)
    }

    /// A string that is a name or an id, and so has no escapes. Empty for any other type.
    pub fn word(self) -> &'a str {
        self.0.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or_default()
    }

    /// A string, or the texts of a list of content blocks.
    pub fn text(self) -> Cow<'a, str> {
        fields!(Block { text });
        self.string().unwrap_or_else(|| {
            let blocks = self.parse::<Vec<Block>>().unwrap_or_default();
            blocks.iter().filter_map(|block| block.text.string()).collect::<Vec<_>>().join("\n").into()
        })
    }

    /// An ISO 8601 string, or milliseconds since the epoch.
    pub fn time(self) -> Option<Timestamp> {
        self.word().parse().ok().or_else(|| Timestamp::from_millisecond(self.0.parse().ok()?).ok())
    }
}

/// JavaScript hosts cut strings in the middle of a surrogate pair, which `String` would refuse.
struct Lossy;

impl Visitor<'_> for Lossy {
    type Value = String;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<String, E> {
        Ok(encoding_rs::UTF_8.decode_without_bom_handling(bytes).0.into_owned())
    }
}

/// The integer that `text` starts with.
pub fn leading_number(text: &str) -> Option<i32> {
    text[..text.find(|c: char| !c.is_ascii_digit() && c != '-').unwrap_or(text.len())].parse().ok()
}
