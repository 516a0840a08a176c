//! Draws a regular expression, and strings that match it or nearly do.
//!
//! A random string fails at the first character, and tests nothing. So the pattern is a tree, and
//! a walk through it spells a string. The alphabet is small, so that alternatives overlap and the
//! matcher has to backtrack.

use crate::choices::Choices;
use crate::dialect::Dialect;

const PLAIN: &str = "aaabbcAB01_- ";
/// Characters at the edges of case folding, of Latin-1, of line ends and of the basic plane.
const ODD: &str = "kKsS\u{17f}\u{212a}\u{df}\u{e9}\u{c9}\u{ff}\u{178}\u{b5}\u{3c3}\u{3c2}\u{130}\u{131}\
                   zZ9/.\n\r\t\u{b}\u{c}\0\u{a0}\u{2028}\u{feff}\u{1f426}\u{10400}\u{10428}";
/// An escape, and some characters that it matches.
const CLASSES: &[(&str, &str)] = &[
    ("\\d", "019"),
    ("\\D", "a/:"),
    ("\\w", "aZ_0z9A"),
    ("\\W", "-`@[{\u{17f}"),
    ("\\s", " \n\t\u{b}\u{a0}\u{feff}\u{2028}\u{3000}"),
    ("\\S", "a\u{180e}\u{85}\u{1f426}"),
];
const PROPERTIES: &[(&str, &str)] = &[
    ("\\p{L}", "a\u{e9}\u{10400}"),
    ("\\p{Lu}", "AK\u{c9}"),
    ("\\P{Ll}", "A1"),
    ("\\p{Script=Greek}", "\u{3c3}"),
    ("\\p{ASCII}", "a\u{7f}"),
    ("\\p{Nd}", "0\u{660}"),
    ("\\p{gc=Sm}", "+\u{d7}"),
    ("\\p{scx=Latn}", "a\u{e9}"),
    ("\\P{Any}", "a"),
    ("\\p{Assigned}", "a\u{1f426}"),
    ("\\p{White_Space}", " \u{85}"),
];
/// Backtracking can take exponential time in this.
const MAX_SUBJECT: usize = 14;

enum Node {
    /// Its text, and some characters that it matches.
    Set(String, Vec<char>),
    Assertion(&'static str),
    Sequence(Vec<Node>),
    Choice(Vec<Node>),
    /// With the text that opens it, and its number if it captures.
    Group(String, Option<usize>, Box<Node>),
    Look(&'static str, Box<Node>),
    /// With the quantifier, and the counts that are worth spelling.
    Repeat(Box<Node>, String, [usize; 2]),
    Reference(String, usize),
}

pub struct RegExp {
    pub pattern: String,
    pub flags: String,
    pub subjects: Vec<Vec<u16>>,
}

struct Drawer<'c> {
    choose: &'c mut Choices,
    dialect: Dialect,
    flags: String,
    odd_rate: usize,
    /// For each capture so far, whether it has a name.
    captures: Vec<bool>,
}

pub fn draw(choose: &mut Choices, dialect: Dialect) -> RegExp {
    let mut flags = String::new();
    let rows =
        [('d', 2022, 12), ('g', 2009, 35), ('i', 2009, 30), ('m', 2009, 20), ('s', 2018, 15)];
    for (flag, edition, rate) in rows.into_iter().chain([('u', 2015, 25), ('y', 2015, 12)]) {
        if dialect.has_edition(edition) && choose.percent(rate) {
            flags.push(flag);
        }
    }
    if dialect.has_edition(2024) && choose.percent(30) {
        flags = flags.replace('u', "v");
    }
    let odd_rate = choose.pick(&[0, 5, 40]);
    let mut drawer = Drawer { choose, dialect, flags, odd_rate, captures: Vec::new() };
    let tree = drawer.alternatives(0);
    let subjects = (0..5).map(|_| drawer.subject(&tree)).collect();
    RegExp { pattern: text(&tree), flags: drawer.flags, subjects }
}

/// Pieces of syntax that mean something only in some places, or only under some flags.
const PIECES: &str = r"\c \c \0 \1 \8 \x \u \u{ \k \p \b \B \- \/ \_ \a \d \f \r \ 0 1 7 41 0041 110000
    A J _ - , { } {1} {2,1} [ [^ ] ( ) (?: (?= (?<= (?<a> <a> (?i: (?i-i: {L} * ? && -- ^ |
    \u{10ffff} \u{110000} \ud83d \udc26 \c1 \c_ \cA \47 \377 \q{a|41} \k<a> / $ + (?<a>c) (?m-m: (?-:";
/// It has what those pieces may stand for.
pub const JUMBLE_SUBJECT: &str =
    "\0\u{1}\u{7}\u{8}\n\u{c}\r\u{11}\u{1f}!,-/0178AJ_\\^]{}ackpux41<a>'\u{ff}\u{1f426}";

/// A short pattern, which is about as likely to be an error as not.
pub fn jumble(choose: &mut Choices) -> String {
    let pieces = Vec::from_iter(PIECES.split_whitespace());
    let inner = String::from_iter((0..choose.pick(&[1, 2, 2, 3])).map(|_| choose.pick(&pieces)));
    let (before, after) =
        choose.pick(&[("", ""), ("", ""), ("[", "]"), ("[", "]"), ("(a)", ""), ("(?<a>a)", "")]);
    format!("{before}{inner}{after}")
}

impl Drawer<'_> {
    fn is_unicode(&self) -> bool {
        self.flags.contains(['u', 'v'])
    }

    fn alternatives(&mut self, depth: usize) -> Node {
        let count = self.choose.pick(&[1, 1, 1, 2, 2, 3]);
        Node::Choice((0..count).map(|_| self.sequence(depth)).collect())
    }

    fn sequence(&mut self, depth: usize) -> Node {
        let counts: &[usize] =
            if depth == 0 { &[1, 2, 2, 3, 4] } else { &[0, 1, 1, 1, 1, 2, 2, 3] };
        Node::Sequence((0..self.choose.pick(counts)).map(|_| self.term(depth)).collect())
    }

    fn term(&mut self, depth: usize) -> Node {
        let atom = match self.choose.below(16) {
            0 | 1 => return Node::Assertion(self.choose.pick(&["^", "$", "\\b", "\\B"])),
            2 if depth < 2 => {
                let kinds = if self.dialect.has_edition(2018) { 4 } else { 2 };
                let kind = self.choose.pick(&["(?=", "(?!", "(?<=", "(?<!"][..kinds]);
                return Node::Look(kind, Box::new(self.alternatives(depth + 1)));
            }
            3..=6 if depth < 2 => self.group(depth),
            7 | 8 if !self.captures.is_empty() => {
                let index = self.choose.below(self.captures.len());
                let text = match self.captures[index] {
                    true => format!("\\k<g{index}>"),
                    false => format!("(?:\\{})", index + 1),
                };
                Node::Reference(text, index)
            }
            9 | 10 => self.class(),
            11 => self.escape(),
            12 => Node::Set(".".to_owned(), vec!['a', self.character()]),
            _ => {
                let character = self.character();
                Node::Set(self.spell(character), vec![character])
            }
        };
        if self.choose.percent(40) && loop_depth(&atom) < 2 { self.repeat(atom) } else { atom }
    }

    fn repeat(&mut self, atom: Node) -> Node {
        let lows = if loop_depth(&atom) == 0 { 9 } else { 4 };
        let low = self.choose.pick(&[0, 1, 1, 2, 2, 3, 4, 5, 9][..lows]);
        let high = low + self.choose.below(3);
        let (quantifier, counts) = match self.choose.below(9) {
            0 | 1 => ("*".to_owned(), [0, 3]),
            2 | 3 => ("+".to_owned(), [1, 3]),
            4 | 5 => ("?".to_owned(), [0, 1]),
            6 => (format!("{{{low}}}"), [low, low]),
            7 => (format!("{{{low},}}"), [low, low + 2]),
            _ => (format!("{{{low},{high}}}"), [low, high]),
        };
        let laziness = if self.choose.percent(30) { "?" } else { "" };
        Node::Repeat(Box::new(atom), quantifier + laziness, counts)
    }

    fn group(&mut self, depth: usize) -> Node {
        let index = self.captures.len();
        let (opening, capture) = match self.choose.below(16) {
            0..=3 => ("(?:".to_owned(), None),
            4 | 8 if self.dialect.has_edition(2025) => {
                (format!("(?{}:", self.choose.pick(&["i", "-i", "m", "s", "i-s", "-m"])), None)
            }
            5..=7 if self.dialect.has_edition(2018) => (format!("(?<g{index}>"), Some(index)),
            _ => ("(".to_owned(), Some(index)),
        };
        self.captures.extend(capture.map(|_| opening.len() > 1));
        Node::Group(opening, capture, Box::new(self.alternatives(depth + 1)))
    }

    fn escape(&mut self) -> Node {
        let has_properties = self.is_unicode() && self.dialect.has_edition(2018);
        let table = if has_properties && self.choose.percent(40) { PROPERTIES } else { CLASSES };
        let (text, members) = self.choose.pick(table);
        Node::Set(text.to_owned(), members.chars().collect())
    }

    fn class(&mut self) -> Node {
        let (mut inside, mut members) = (String::new(), Vec::new());
        for _ in 0..self.choose.pick(&[0, 1, 1, 1, 2, 2, 2, 3, 3, 5]) {
            let (a, b) = (self.character(), self.character());
            let (low, high) = (a.min(b), a.max(b));
            match self.choose.below(4) {
                0 if let Node::Set(text, some) = self.escape() => {
                    inside += &text;
                    members.extend(some);
                }
                1 | 2 if self.is_unicode() || high <= '\u{ffff}' => {
                    inside += &format!("{}-{}", self.spell(low), self.spell(high));
                    // The neighbours just miss.
                    let outside = [(low as u32).saturating_sub(1), high as u32 + 1];
                    members.extend([low, high, low, high]);
                    members.extend(outside.into_iter().filter_map(char::from_u32));
                }
                _ => {
                    inside += &self.spell(a);
                    members.push(a);
                }
            }
        }
        members.push(self.character());
        let text = match self.choose.below(8) {
            0 | 1 => format!("[^{inside}]"),
            2..=4 if self.flags.contains('v') => {
                let other = self.choose.pick(&["\\w", "[a-b]", "\\q{ab|a|}", "[^a]", "\\p{Lu}"]);
                format!("[[{inside}]{}{other}]", self.choose.pick(&["--", "&&", ""]))
            }
            _ => format!("[{inside}]"),
        };
        Node::Set(text, members)
    }

    fn character(&mut self) -> char {
        let alphabet = if self.choose.percent(self.odd_rate) { ODD } else { PLAIN };
        self.choose.pick(&Vec::from_iter(alphabet.chars()))
    }

    fn spell(&mut self, character: char) -> String {
        match character as u32 {
            _ if character.is_ascii_alphanumeric() && self.choose.percent(95) => character.into(),
            0x20 | 0x5f => character.into(),
            code @ (0x09 | 0x0b..=0x0d) => {
                ["\\t", "", "\\v", "\\f", "\\r"][code as usize - 9].to_owned()
            }
            0x0a => self.choose.pick(&["\\n", "\\cJ"]).to_owned(),
            code @ ..0x100 => format!("\\x{code:02x}"),
            code if self.is_unicode() && self.choose.percent(50) => format!("\\u{{{code:x}}}"),
            _ => {
                let mut units = [0; 2];
                character.encode_utf16(&mut units).iter().map(|it| format!("\\u{it:04x}")).collect()
            }
        }
    }

    fn subject(&mut self, tree: &Node) -> Vec<u16> {
        let mut spelled = Vec::new();
        for _ in 0..self.choose.pick(&[1, 1, 1, 2]) {
            self.walk(tree, &mut spelled, &mut vec![Vec::new(); self.captures.len()]);
        }
        for _ in 0..self.choose.pick(&[0, 0, 1, 1, 2]) {
            let (anywhere, extra) = (self.choose.below(spelled.len() + 1), self.character());
            match self.choose.below(5) {
                0 => spelled.insert(0, extra),
                1 => spelled.push(extra),
                2 => spelled.insert(anywhere, self.choose.pick(&[extra, '\n'])),
                _ if anywhere == spelled.len() => {}
                3 => _ = spelled.remove(anywhere),
                _ => spelled[anywhere] = other_case(spelled[anywhere]),
            }
        }
        let is_tame = loop_depth(tree) < 2;
        // A search passes over what cannot start a match many units at a time.
        let filler =
            if is_tame && self.choose.percent(12) { self.choose.pick(&[15, 16, 19]) } else { 0 };
        let filler = std::iter::repeat_n(self.choose.pick(&[0x7e, 0x2603]), filler);
        let text = String::from_iter(spelled);
        filler.chain(text.encode_utf16().take(if is_tame { MAX_SUBJECT } else { 9 })).collect()
    }

    fn walk(&mut self, node: &Node, spelled: &mut Vec<char>, captured: &mut [Vec<char>]) {
        match node {
            Node::Set(_, members) => {
                let member = self.choose.pick(members);
                let flips = self.flags.contains('i') && self.choose.percent(40);
                spelled.push(if flips { other_case(member) } else { member });
            }
            // Whether these two are letters depends on the flags.
            Node::Assertion("\\b" | "\\B") if self.choose.percent(15) => {
                spelled.push(self.choose.pick(&['\u{17f}', '\u{212a}']));
            }
            Node::Assertion(_) => {}
            Node::Sequence(terms) => terms.iter().for_each(|it| self.walk(it, spelled, captured)),
            Node::Choice(options) => {
                let chosen = self.choose.below(options.len());
                self.walk(&options[chosen], spelled, captured);
            }
            Node::Group(_, capture, inner) => {
                let start = spelled.len();
                self.walk(inner, spelled, captured);
                if let Some(index) = *capture {
                    captured[index] = spelled[start..].to_vec();
                }
            }
            Node::Look(_, inner) if self.choose.percent(50) => self.walk(inner, spelled, captured),
            Node::Look(..) => {}
            Node::Repeat(inner, _, [low, high]) => {
                for _ in 0..self.choose.pick(&[*low, *high, *high, high + 1]) {
                    if spelled.len() < MAX_SUBJECT {
                        self.walk(inner, spelled, captured);
                    }
                }
            }
            Node::Reference(_, index) => spelled.extend(&captured[*index]),
        }
    }
}

fn loop_depth(node: &Node) -> usize {
    match node {
        Node::Sequence(parts) | Node::Choice(parts) => {
            parts.iter().map(loop_depth).max().unwrap_or(0)
        }
        Node::Group(_, _, inner) | Node::Look(_, inner) => loop_depth(inner),
        Node::Repeat(inner, ..) => 1 + loop_depth(inner),
        Node::Set(..) | Node::Assertion(_) | Node::Reference(..) => 0,
    }
}

fn other_case(character: char) -> char {
    let mut both = character.to_uppercase().chain(character.to_lowercase());
    both.find(|&other| other != character).unwrap_or(character)
}

fn text(node: &Node) -> String {
    match node {
        Node::Set(text, _) | Node::Reference(text, _) => text.clone(),
        Node::Assertion(text) => (*text).to_owned(),
        Node::Sequence(terms) => terms.iter().map(text).collect(),
        Node::Choice(options) => Vec::from_iter(options.iter().map(text)).join("|"),
        Node::Group(opening, _, inner) => format!("{opening}{})", text(inner)),
        Node::Look(opening, inner) => format!("{opening}{})", text(inner)),
        Node::Repeat(inner, quantifier, _) => text(inner) + quantifier,
    }
}
