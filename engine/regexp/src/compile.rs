//! From a tree to instructions. Each node is compiled with the filter of all that follows it.

use rustc_hash::FxHashMap;

use crate::Flags;
use crate::filter::Filter;
use crate::landmark::Landmark;
use crate::prefix::Prefix;
use crate::program::{
    Address, Branch, FilterIndex, Instruction, Program, Register, Run, Set, SetIndex, Start,
};
use crate::set::CharSet;
use crate::tree::{Node, Repeat, Target, Tree, UNBOUNDED};

struct Compiler {
    program: Program,
    name_indices: FxHashMap<String, usize>,
    set_indices: FxHashMap<CharSet, SetIndex>,
    filter_indices: FxHashMap<Filter, FilterIndex>,
    /// Inside a lookbehind. Filters look forwards, so there they admit anything.
    is_backward: bool,
}

pub fn compile(Tree { root, group_count, names, name_indices }: Tree, flags: Flags) -> Program {
    let (first, past_start) = (Filter::ANYTHING.preceded_by(&root), Filter::past_start(&root));
    let landmark = if root.is_anchored() { None } else { Landmark::of(&root, flags.is_unicode()) };
    let start = match first.only_byte() {
        _ if root.is_anchored() => Start::Anchored,
        _ if landmark.as_ref().is_some_and(Landmark::fixes_start) => Start::Admitted(first),
        // Looking for one byte is faster still, unless text is full of it.
        Some(byte) if !byte.is_ascii_lowercase() && byte != b' ' => Start::Byte(byte),
        _ if let Some(prefix) = Prefix::of(&root, flags.is_unicode()) => {
            Start::Prefix(Box::new(prefix))
        }
        Some(byte) => Start::Byte(byte),
        None if past_start != first => Start::ZeroOrAdmitted(past_start),
        None => Start::Admitted(first),
    };
    let mut compiler = Compiler {
        program: Program {
            flags,
            instructions: Vec::new(),
            literals: Vec::new(),
            sets: Vec::new(),
            filters: Vec::new(),
            register_count: 2 * group_count,
            group_count,
            names,
            start,
            first,
            landmark: landmark.map(Box::new),
            leading_run: None,
        },
        name_indices,
        set_indices: FxHashMap::default(),
        filter_indices: FxHashMap::default(),
        is_backward: false,
    };
    compiler.node(&root, Filter::ANYTHING);
    compiler.emit(Instruction::Accept);
    Program { leading_run: leading_run(&compiler.program), ..compiler.program }
}

fn leading_run(program: &Program) -> Option<SetIndex> {
    // Only through a backreference does a match depend on where a group began.
    let refers_back = |next: &Instruction| matches!(next, Instruction::Backreference { .. });
    let opens_group = |next: &&Instruction| matches!(next, Instruction::SavePosition(register) if *register < 2 * program.group_count);
    match program.instructions.iter().find(|next| !opens_group(next))? {
        Instruction::GreedyRun { run: Run { set, max: UNBOUNDED, .. }, .. } => {
            (!program.instructions.iter().any(refers_back)).then_some(*set)
        }
        _ => None,
    }
}

impl Compiler {
    fn here(&self) -> Address {
        self.program.instructions.len() as Address
    }

    fn emit(&mut self, instruction: Instruction) {
        self.program.instructions.push(instruction);
    }

    /// Room for an instruction whose targets are not known yet.
    fn reserve(&mut self) -> Address {
        self.emit(Instruction::Accept);
        self.here() - 1
    }

    fn fill(&mut self, address: Address, instruction: Instruction) {
        self.program.instructions[address as usize] = instruction;
    }

    fn registers(&mut self, count: u32) -> Register {
        self.program.register_count += count;
        self.program.register_count - count
    }

    fn set(&mut self, members: CharSet) -> SetIndex {
        *self.set_indices.entry(members).or_insert_with_key(|members| {
            self.program
                .sets
                .push(Set { filter: Filter::of_set(members), members: members.clone() });
            self.program.sets.len() as SetIndex - 1
        })
    }

    fn filter(&mut self, filter: Filter) -> FilterIndex {
        let filter = if self.is_backward { Filter::ANYTHING } else { filter };
        *self.filter_indices.entry(filter).or_insert_with(|| {
            self.program.filters.push(filter);
            self.program.filters.len() as FilterIndex - 1
        })
    }

    fn fork(&mut self, branches: [(Address, Filter); 2]) -> Instruction {
        Instruction::Fork(
            branches.map(|(target, filter)| Branch { target, filter: self.filter(filter) }),
        )
    }

    fn node(&mut self, node: &Node, follow: Filter) {
        let is_backward = self.is_backward;
        match node {
            Node::Character(_) if let Some(unit) = self.as_unit(node) => {
                self.emit(Instruction::Unit(unit));
            }
            Node::Character(_) | Node::Set(_) => {
                let set = self.set(node.as_set().expect("the node is one character"));
                self.emit(Instruction::Member { set, is_backward });
            }
            Node::Sequence(items) if is_backward => {
                items.iter().rev().for_each(|item| self.node(item, follow));
            }
            Node::Sequence(items) => self.sequence(items, follow),
            Node::Alternatives(items) => self.alternatives(items, follow),
            Node::Assertion(assertion) => self.emit(Instruction::Assert(*assertion)),
            Node::Group(number, body) => {
                self.emit(Instruction::SavePosition(2 * number + u32::from(is_backward)));
                self.node(body, follow);
                self.emit(Instruction::SavePosition(2 * number + u32::from(!is_backward)));
            }
            &Node::Look { is_behind, is_negated, ref body } => {
                self.look(body, is_behind, is_negated)
            }
            Node::Repeat(repeat) => match repeat.body.as_set() {
                _ if repeat.max == 0 => {}
                Some(set) if !is_backward && (repeat.is_greedy || repeat.max == UNBOUNDED) => {
                    self.run(repeat, set, follow);
                }
                _ => self.repeat(repeat, follow),
            },
            &Node::Backreference { ref target, ignores_case } => {
                let groups = match target {
                    Target::Number(number) => vec![*number],
                    Target::Name(text) => {
                        self.program.names[self.name_indices[text]].groups.clone()
                    }
                };
                for group in groups {
                    self.emit(Instruction::Backreference { group, ignores_case, is_backward });
                }
            }
        }
    }

    /// The unit, if comparing it with the next one is all that the node does.
    fn as_unit(&self, node: &Node) -> Option<u16> {
        let Node::Character(character) = *node else { return None };
        let may_split_pair = self.program.flags.is_unicode() && char::from_u32(character).is_none();
        u16::try_from(character).ok().filter(|_| !self.is_backward && !may_split_pair)
    }

    fn sequence(&mut self, items: &[Node], follow: Filter) {
        let is_unit = |node: &Node| self.as_unit(node).is_some();
        let parts: Vec<_> = items.chunk_by(|left, right| is_unit(left) && is_unit(right)).collect();
        let mut follows = vec![follow];
        for part in parts.iter().skip(1).rev() {
            follows.push(follows[follows.len() - 1].preceded_by(&part[0]));
        }
        for (part, follow) in parts.into_iter().zip(follows.into_iter().rev()) {
            if let [item] = part {
                self.node(item, follow);
                continue;
            }
            let units: Vec<_> = part.iter().filter_map(|item| self.as_unit(item)).collect();
            let start = self.program.literals.len() as u32;
            self.emit(Instruction::Units { start, end: start + units.len() as u32 });
            self.program.literals.extend(units);
        }
    }

    fn alternatives(&mut self, items: &[Node], follow: Filter) {
        let own: Vec<_> = items.iter().map(|item| follow.preceded_by(item)).collect();
        let mut from_here_on = own.clone();
        for index in (1..items.len()).rev() {
            from_here_on[index - 1] = own[index - 1] | from_here_on[index];
        }
        let (last, earlier) = items.split_last().expect("there are alternatives");
        let mut jumps = Vec::new();
        for (index, item) in earlier.iter().enumerate() {
            let start = self.reserve();
            self.node(item, follow);
            jumps.push(self.reserve());
            let fork = self.fork([(start + 1, own[index]), (self.here(), from_here_on[index + 1])]);
            self.fill(start, fork);
        }
        self.node(last, follow);
        jumps.into_iter().for_each(|jump| self.fill(jump, Instruction::Jump(self.here())));
    }

    fn look(&mut self, body: &Node, is_behind: bool, is_negated: bool) {
        let (saved, begin) = (self.registers(2), self.reserve());
        let outer = std::mem::replace(&mut self.is_backward, is_behind);
        self.node(body, Filter::ANYTHING);
        self.is_backward = outer;
        self.emit(Instruction::EndLook { saved, is_negated });
        let on_failure = is_negated.then_some(self.here());
        self.fill(begin, Instruction::BeginLook { saved, on_failure });
    }

    fn run(&mut self, &Repeat { min, max, is_greedy, .. }: &Repeat, set: CharSet, follow: Filter) {
        let gives_back = min < max && Filter::of_set(&set).overlaps(follow);
        let run = Run { set: self.set(set), min, max, follow: self.filter(follow) };
        if is_greedy {
            return self.emit(Instruction::GreedyRun { run, gives_back });
        }
        if min > 0 {
            self.emit(Instruction::GreedyRun { run: Run { max: min, ..run }, gives_back: false });
        }
        self.emit(Instruction::LazyRun { set: run.set, follow: run.follow });
    }

    /// The standard's RepeatMatcher. `?`, `*` and most `+` do without a counter.
    fn repeat(&mut self, repeat: &Repeat, follow: Filter) {
        let &Repeat { ref body, min, max, is_greedy, ref groups } = repeat;
        let may_be_empty = body.may_be_empty();
        let needs_counter = match (min, max) {
            (0, 1 | UNBOUNDED) => false,
            (1, UNBOUNDED) => may_be_empty,
            _ => true,
        };
        let counter = needs_counter.then(|| self.registers(1));
        let after_round = if max == 1 { follow } else { follow | follow.preceded_by(body) };

        counter.inspect(|&counter| self.emit(Instruction::ResetCounter(counter)));
        let head = self.here();
        let test = counter.map(|counter| (self.reserve(), counter));
        let choice_before = (min == 0 || needs_counter).then(|| self.reserve());
        let round = self.here();
        let start = may_be_empty.then(|| self.registers(1));
        start.inspect(|&start| self.emit(Instruction::SavePosition(start)));
        if !groups.is_empty() && max > 1 {
            self.emit(Instruction::Unset { first: 2 * groups.start, end: 2 * groups.end });
        }
        self.node(body, after_round);
        if let Some(start) = start {
            let counted = counter.map(|counter| (counter, min));
            self.emit(Instruction::RequireProgress { start, counted });
        }
        counter.inspect(|&counter| self.emit(Instruction::Count { counter, head }));
        let choice_after = (max > 1 && !needs_counter).then(|| self.reserve());

        let exit = self.here();
        let [more, done] = [(round, after_round.preceded_by(body)), (exit, follow)];
        let fork = self.fork(if is_greedy { [more, done] } else { [done, more] });
        choice_before.into_iter().chain(choice_after).for_each(|choice| self.fill(choice, fork));
        if let Some((test, counter)) = test {
            self.fill(test, Instruction::TestCounter { counter, min, max, exit });
        }
    }
}
