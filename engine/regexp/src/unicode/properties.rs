//! What `\p{...}` stands for.

use icu_properties::props::{BasicEmoji, GeneralCategory, GeneralCategoryGroup, Script};
use icu_properties::script::ScriptWithExtensions;
use icu_properties::{CodePointMapData, CodePointSetData, EmojiSetData, PropertyParser};

use crate::set::{CharSet, Class, MAX_CHARACTER};

/// Takes `name=value`, a general category or a binary property.
pub fn of_characters(expression: &str) -> Option<CharSet> {
    match expression.split_once('=') {
        Some(("General_Category" | "gc", value)) => general_category(value),
        Some(("Script" | "sc", value)) => {
            Some(CodePointMapData::<Script>::new().iter_ranges_for_value(script(value)?).collect())
        }
        Some(("Script_Extensions" | "scx", value)) => {
            Some(ScriptWithExtensions::new().get_script_extensions_ranges(script(value)?).collect())
        }
        Some(_) => None,
        None => binary(expression).or_else(|| general_category(expression)),
    }
}

fn general_category(name: &str) -> Option<CharSet> {
    let group = PropertyParser::<GeneralCategoryGroup>::new().get_strict(name)?;
    Some(CodePointMapData::<GeneralCategory>::new().iter_ranges_for_group(group).collect())
}

/// ICU also names scripts that Unicode lacks, which have no characters.
fn script(name: &str) -> Option<Script> {
    PropertyParser::<Script>::new().get_strict(name).filter(|&script| {
        CodePointMapData::<Script>::new().iter_ranges_for_value(script).next().is_some()
    })
}

fn binary(name: &str) -> Option<CharSet> {
    match name {
        "Any" => Some([0..=MAX_CHARACTER].into_iter().collect()),
        "ASCII" => Some([0..=0x7F].into_iter().collect()),
        "Assigned" => Some(general_category("Unassigned")?.complement()),
        "space" => binary("White_Space"),
        _ => Some(CodePointSetData::new_for_ecma262(name.as_bytes())?.iter_ranges().collect()),
    }
}

/// The properties of strings, which are all sets of emoji.
pub fn of_strings(name: &str) -> Option<Class> {
    let sequences = |is_wanted: &dyn Fn(&str) -> bool| {
        let all = emojis::iter().flat_map(|emoji| {
            emoji.skin_tones().into_iter().flatten().chain([emoji]).map(emojis::Emoji::as_str)
        });
        Class::of_strings(
            all.filter(|text| sequence_property(text).is_some_and(is_wanted)).map(codes),
        )
    };
    let class = match name {
        "Basic_Emoji" => basic_emoji()?,
        "RGI_Emoji" => Class::union(vec![basic_emoji()?, sequences(&|_| true)]),
        _ => sequences(&|property| property == name),
    };
    class.may_have_strings.then_some(class)
}

fn codes(text: &str) -> Vec<u32> {
    text.chars().map(u32::from).collect()
}

fn basic_emoji() -> Option<Class> {
    let data = EmojiSetData::new::<BasicEmoji>().static_to_owned();
    let set = data.as_code_point_inversion_list_string_list()?;
    let characters = set.code_points().iter_ranges().collect();
    Some(Class { characters, ..Class::of_strings(set.strings().iter().map(codes)) })
}

/// The property that an emoji has by its form, unless it is a basic one.
fn sequence_property(emoji: &str) -> Option<&'static str> {
    if emoji.contains('\u{200D}') {
        return Some("RGI_Emoji_ZWJ_Sequence");
    }
    match emoji.chars().next_back()? {
        '\u{20E3}' => Some("Emoji_Keycap_Sequence"),
        '\u{1F1E6}'..='\u{1F1FF}' => Some("RGI_Emoji_Flag_Sequence"),
        '\u{1F3FB}'..='\u{1F3FF}' => Some("RGI_Emoji_Modifier_Sequence"),
        '\u{E007F}' => Some("RGI_Emoji_Tag_Sequence"),
        _ => None,
    }
}
