//! A list of permission rules: which one matches a call, and what escapes them all.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use super::call::syntax_of;
use super::command::Reading;
use super::glob::{Chars, Glob};
use super::rule::{self, Calls, Part, Rule};
use super::{Anchors, Call, Effect, Gap, Pattern, PatternSet};

/// Each `!` rule joins every pattern before it. Lists with more are not compared.
const MOST_NEGATIONS: usize = 64;

/// A witness for a rule about many tools names one of these if it can.
const FAMILIAR_TOOLS: [&str; 5] = ["Bash", "Read", "Edit", "Write", "WebFetch"];

/// `permissions.deny`, `.ask` or `.allow`.
#[derive(Debug)]
pub struct RuleList {
    effect: Effect,
    anchors: Anchors,
    rules: Vec<String>,
    /// The positions of the `!` rules.
    negations: Vec<usize>,
    /// Built on first use: comparing two lists with the same rules needs none.
    index: OnceCell<Index>,
}

/// The patterns of a list, numbered by their rules.
#[derive(Debug, Default)]
struct Index {
    whole_tools: PatternSet,
    uses: HashMap<String, PatternSet>,
}

impl RuleList {
    pub fn new(effect: Effect, rules: impl IntoIterator<Item = impl Into<String>>, anchors: &Anchors) -> Self {
        let rules: Vec<String> = rules.into_iter().map(Into::into).collect();
        let negates = |&position: &usize| matches!(rules[position].split_once("(!"), Some(("Read" | "Edit", _)));
        let negations = (0..rules.len()).filter(negates).collect();
        Self { effect, anchors: anchors.clone(), rules, negations, index: OnceCell::new() }
    }

    /// The rule at `position`.
    pub fn rule(&self, position: usize) -> &str {
        &self.rules[position]
    }

    /// A rule that matches `call`.
    pub fn matching(&self, call: &Call) -> Option<&str> {
        let Call { tool, subject } = call;
        let (position, _) = self.find(tool, subject)?;
        let Some((reading, patterns)) = self.reading(tool, subject).filter(|(reading, _)| !reading.counts_whole())
        else {
            return Some(self.rule(position));
        };
        // A list of commands is matched piece by piece, except by a rule that is about the tool or is itself a list.
        let by_piece = reading.spellings.iter().find_map(|spelling| Some(patterns.find(spelling)?.0));
        let is_whole = self.index().whole_tools.find(tool).is_some() || self.rule(position).contains(['&', '|', ';']);
        by_piece.or(is_whole.then_some(position)).map(|position| self.rule(position))
    }

    /// Whether adding `rule` to this list would match nothing new.
    pub fn covers(&self, rule: &str) -> bool {
        let single = Self::new(self.effect, [rule], &self.anchors);
        // A rule that matches nothing here may still mean something to its author: only its own text covers it.
        self.rules.iter().any(|own| own == rule)
            || (single.parts(0).iter().any(|part| !part.incidental) && single.gaps(&[self]).is_empty())
    }

    /// The position of each rule that matches a call which none of `others` matches, with such a call.
    pub fn gaps(&self, others: &[&Self]) -> Vec<(usize, Gap<Call>)> {
        if others.iter().chain([&self]).any(|list| list.negations.len() > MOST_NEGATIONS) {
            let is_same = self.rules.is_empty() || others.iter().any(|other| other.rules == self.rules);
            return if is_same { Vec::new() } else { vec![(0, Gap::Unproven)] };
        }
        let mut settled: HashSet<&str> = others
            .iter()
            .filter(|other| other.effect == self.effect && other.anchors == self.anchors && other.negations.is_empty())
            .flat_map(|other| other.rules.iter().map(String::as_str))
            .collect();
        (0..self.rules.len())
            .filter(|&position| settled.insert(self.rule(position)) || !self.negations.is_empty())
            .filter_map(|position| {
                let mut cover = Cover { lists: others, proofs: Vec::new() };
                let mut meant = self.parts(position).into_iter().filter(|part| !part.incidental);
                Some((position, meant.find_map(|part| cover.gap(part.calls))?))
            })
            .collect()
    }

    /// What the rule at `position` matches, given the `!` rules after it.
    fn parts(&self, position: usize) -> Vec<Part> {
        let parse = |position| Rule::parse(self.rule(position), self.effect, &self.anchors);
        let tool = |position| rule::split(self.rule(position)).map(|(tool, _)| tool);
        let Rule::Matches(mut parts) = parse(position) else { return Vec::new() };
        for &later in self
            .negations
            .iter()
            .take(MOST_NEGATIONS)
            .filter(|&&later| later > position && tool(later) == tool(position))
        {
            let Rule::Negates(exception) = parse(later) else { continue };
            for part in parts.iter_mut().filter(|part| part.negatable) {
                if let Calls::Uses(_, pattern) = &mut part.calls {
                    pattern.except.push(exception.clone());
                }
            }
        }
        parts
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let mut index = Index::default();
            for position in 0..self.rules.len() {
                for part in self.parts(position) {
                    match part.calls {
                        Calls::Tool(name) => index.whole_tools.insert(position, Glob::literal(&name).into()),
                        Calls::Tools(names) => index.whole_tools.insert(position, names),
                        Calls::Uses(tool, pattern) => index.uses.entry(tool).or_default().insert(position, pattern),
                    }
                }
            }
            index
        })
    }

    /// The pieces of a command line and the patterns to try on them, where the client takes it apart to stop it.
    fn reading(&self, tool: &str, line: &str) -> Option<(Reading, &PatternSet)> {
        let patterns = self.index().uses.get(tool).filter(|_| tool == "Bash" && self.effect == Effect::Stop)?;
        Some((Reading::of(line), patterns))
    }

    /// The position of a rule that matches, and a set of subjects, this one among them, that it matches too.
    fn find(&self, tool: &str, subject: &str) -> Option<(usize, Cow<'_, Pattern>)> {
        let index = self.index();
        if let Some((position, _)) = index.whole_tools.find(tool) {
            return Some((position, Cow::Owned(anything())));
        }
        if let Some((position, pattern)) = index.uses.get(tool)?.find(subject) {
            return Some((position, Cow::Borrowed(pattern)));
        }
        let (reading, patterns) = self.reading(tool, subject)?;
        reading.spellings.iter().find_map(|spelling| {
            let (position, pattern) = patterns.find(spelling)?;
            let alike = match subject.strip_suffix(spelling.as_str()) {
                Some(wrappers) => pattern.behind(wrappers),
                None => Glob::literal(subject).into(),
            };
            Some((position, Cow::Owned(alike)))
        })
    }
}

fn anything() -> Pattern {
    Glob::default().many(Chars::Any).into()
}

/// Lists that together should match all that one rule does.
struct Cover<'a> {
    lists: &'a [&'a RuleList],
    /// Patterns, each with others that were shown to cover it. A path rule asks the same about several tools.
    proofs: Vec<(Pattern, Vec<Cow<'a, Pattern>>)>,
}

impl Cover<'_> {
    /// One of `calls` that none of the lists matches.
    fn gap(&mut self, calls: Calls) -> Option<Gap<Call>> {
        match calls {
            Calls::Uses(tool, pattern) => self.in_uses(&tool, pattern),
            Calls::Tool(tool) => self.in_tool(&tool),
            Calls::Tools(names) => {
                let lists = self.lists;
                let whole_tool =
                    |name: &str| lists.iter().find_map(|it| Some(Cow::Borrowed(it.index().whole_tools.find(name)?.1)));
                let mut familiar = FAMILIAR_TOOLS.into_iter().filter(|tool| names.matches(tool));
                familiar
                    .find_map(|tool| self.in_tool(tool))
                    .or_else(|| Some(names.gap(' ', whole_tool)?.map(|tool| Call::sample(&tool))))
            }
        }
    }

    fn in_tool(&mut self, tool: &str) -> Option<Gap<Call>> {
        let sample = Call::sample(tool);
        if self.lists.iter().all(|list| list.matching(&sample).is_none()) {
            return Some(Gap::Witness(sample));
        }
        self.in_uses(tool, anything())
    }

    fn in_uses(&mut self, tool: &str, pattern: Pattern) -> Option<Gap<Call>> {
        let lists = self.lists;
        let is_listed = |pattern: &Pattern| {
            lists.iter().any(|list| list.index().uses.get(tool).is_some_and(|set| set.contains(pattern)))
        };
        let mut proofs = self.proofs.iter().filter(|(proven, _)| *proven == pattern);
        if proofs.any(|(_, covering)| covering.iter().all(|it| is_listed(it))) || is_listed(&pattern) {
            return None;
        }
        let mut covering = Vec::new();
        let gap = pattern.gap(syntax_of(tool).separator(), |subject| {
            let (_, found) = lists.iter().find_map(|list| list.find(tool, subject))?;
            covering.push(found.clone());
            Some(found)
        });
        if gap.is_none() {
            self.proofs.push((pattern, covering));
        }
        Some(gap?.map(|subject| Call { tool: tool.to_owned(), subject }))
    }
}
