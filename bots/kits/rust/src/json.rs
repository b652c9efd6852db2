//! All of JSON, with no dependency, so that the bot also builds in a league's sandbox, which has no network.
#![allow(dead_code)]

use std::collections::BTreeMap;
use std::ops::Index;

#[derive(Clone, Debug, PartialEq)]
pub enum Json {
    Null,
    Flag(bool),
    Number(f64),
    Text(String),
    List(Vec<Json>),
    Fields(BTreeMap<String, Json>),
}

/// The accessors panic if the value is of another type.
impl Json {
    pub fn parse(source: &str) -> Option<Json> {
        let mut reader = Reader(source);
        reader.read().filter(|_| reader.0.trim().is_empty())
    }

    pub fn number(&self) -> f64 {
        let Json::Number(number) = self else { panic!("{self:?} is no number") };
        *number
    }

    pub fn whole(&self) -> i64 {
        self.number() as i64
    }

    pub fn text(&self) -> &str {
        let Json::Text(text) = self else { panic!("{self:?} is no text") };
        text
    }

    pub fn list(&self) -> &[Json] {
        let Json::List(items) = self else { panic!("{self:?} is no list") };
        items
    }

    pub fn flag(&self) -> bool {
        let Json::Flag(flag) = self else { panic!("{self:?} is no flag") };
        *flag
    }

    /// Convert to the type that is wanted, such as `Vec<Card>`.
    pub fn read<T: FromJson>(&self) -> T {
        T::from_json(self)
    }
}

pub trait FromJson {
    fn from_json(json: &Json) -> Self;
}

impl FromJson for bool {
    fn from_json(json: &Json) -> Self {
        json.flag()
    }
}

impl FromJson for u8 {
    fn from_json(json: &Json) -> Self {
        json.whole() as u8
    }
}

impl FromJson for i32 {
    fn from_json(json: &Json) -> Self {
        json.whole() as i32
    }
}

impl FromJson for usize {
    fn from_json(json: &Json) -> Self {
        json.whole() as usize
    }
}

impl<T: FromJson> FromJson for Option<T> {
    fn from_json(json: &Json) -> Self {
        (*json != Json::Null).then(|| json.read())
    }
}

impl<T: FromJson> FromJson for Vec<T> {
    fn from_json(json: &Json) -> Self {
        json.list().iter().map(Json::read).collect()
    }
}

impl<A: FromJson, B: FromJson> FromJson for (A, B) {
    fn from_json(json: &Json) -> Self {
        (json.list()[0].read(), json.list()[1].read())
    }
}

/// A missing field is null.
impl Index<&str> for Json {
    type Output = Json;

    fn index(&self, key: &str) -> &Json {
        let Json::Fields(fields) = self else { panic!("{self:?} has no fields") };
        fields.get(key).unwrap_or(&Json::Null)
    }
}

pub fn quote(text: &str) -> String {
    let escaped = |c| if c < ' ' || c == '"' || c == '\\' { format!("\\u{:04x}", c as u32) } else { String::from(c) };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}

/// What is still to be read.
struct Reader<'a>(&'a str);

impl Reader<'_> {
    fn read(&mut self) -> Option<Json> {
        if self.take("[") {
            let mut items = Vec::new();
            while !self.take("]") {
                (items.is_empty() || self.take(",")).then_some(())?;
                items.push(self.read()?);
            }
            return Some(Json::List(items));
        }
        if self.take("{") {
            let mut fields = BTreeMap::new();
            while !self.take("}") {
                ((fields.is_empty() || self.take(",")) && self.take("\"")).then_some(())?;
                let key = self.rest_of_text()?;
                self.take(":").then_some(())?;
                fields.insert(key, self.read()?);
            }
            return Some(Json::Fields(fields));
        }
        if self.take("\"") {
            return self.rest_of_text().map(Json::Text);
        }
        for (word, value) in [("true", Json::Flag(true)), ("false", Json::Flag(false)), ("null", Json::Null)] {
            if self.take(word) {
                return Some(value);
            }
        }
        let digits = self.0.find(|c| !"+-.0123456789eE".contains(c)).unwrap_or(self.0.len());
        let (number, rest) = self.0.split_at(digits);
        self.0 = rest;
        number.parse().ok().map(Json::Number)
    }

    fn take(&mut self, word: &str) -> bool {
        self.0 = self.0.trim_start();
        self.0.strip_prefix(word).map(|rest| self.0 = rest).is_some()
    }

    fn rest_of_text(&mut self) -> Option<String> {
        let mut units = Vec::new(); // UTF-16, as an escape may give half of a character.
        let mut chars = self.0.chars();
        loop {
            match chars.next()? {
                '"' => break,
                '\\' => units.push(match chars.next()? {
                    'u' => u16::from_str_radix(&chars.by_ref().take(4).collect::<String>(), 16).ok()?,
                    other => b"\"\\/\x08\x0c\n\r\t"["\"\\/bfnrt".find(other)?].into(),
                }),
                plain => units.extend_from_slice(plain.encode_utf16(&mut [0; 2])),
            }
        }
        self.0 = chars.as_str();
        String::from_utf16(&units).ok()
    }
}
