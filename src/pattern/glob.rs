//! A wildcard pattern as a small automaton.

/// The characters that one position accepts.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Chars {
    Is(char),
    Not(char),
    Any,
    Class { ranges: Vec<(char, char)>, negated: bool },
}

impl Chars {
    fn contains(&self, c: char) -> bool {
        match self {
            Self::Is(only) => c == *only,
            Self::Not(other) => c != *other,
            Self::Any => true,
            Self::Class { ranges, negated } => ranges.iter().any(|&(low, high)| (low..=high).contains(&c)) != *negated,
        }
    }

    /// Adds the ranges that the set names.
    fn named(&self, named: &mut Vec<(char, char)>) {
        match self {
            Self::Is(c) | Self::Not(c) => named.push((*c, *c)),
            Self::Any => {}
            Self::Class { ranges, .. } => named.extend(ranges),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
enum Atom {
    One(Chars),
    Many(Chars),
    /// This many following atoms may be skipped.
    Optional(usize),
}

/// The positions that a glob may have reached, in order.
pub type Positions = Vec<usize>;

/// A pattern, built from left to right. The default one matches the empty text.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Glob(Vec<Atom>);

impl Glob {
    pub fn literal(text: &str) -> Self {
        Self::default().text(text)
    }

    pub fn text(mut self, text: &str) -> Self {
        self.0.extend(text.chars().map(|c| Atom::One(Chars::Is(c))));
        self
    }

    pub fn one(mut self, chars: Chars) -> Self {
        self.0.push(Atom::One(chars));
        self
    }

    pub fn many(mut self, chars: Chars) -> Self {
        self.0.push(Atom::Many(chars));
        self
    }

    pub fn then(mut self, rest: &Self) -> Self {
        self.0.extend_from_slice(&rest.0);
        self
    }

    pub fn maybe(mut self, part: &Self) -> Self {
        self.0.push(Atom::Optional(part.0.len()));
        self.then(part)
    }

    pub fn matches(&self, text: &str) -> bool {
        let reached = text.chars().try_fold(self.start(), |at, c| Some(self.step(&at, c)).filter(|at| !at.is_empty()));
        reached.is_some_and(|at| self.accepts(&at))
    }

    pub fn start(&self) -> Positions {
        self.closed(vec![0])
    }

    pub fn step(&self, at: &[usize], c: char) -> Positions {
        let moved = at.iter().filter_map(|&position| match self.0.get(position)? {
            Atom::One(chars) => chars.contains(c).then_some(position + 1),
            Atom::Many(chars) => chars.contains(c).then_some(position),
            Atom::Optional(_) => None,
        });
        self.closed(moved.collect())
    }

    pub fn accepts(&self, at: &[usize]) -> bool {
        at.last() == Some(&self.0.len())
    }

    /// Whether it accepts whatever follows.
    pub fn accepts_the_rest(&self, at: &[usize]) -> bool {
        self.0.last() == Some(&Atom::Many(Chars::Any)) && at.contains(&(self.0.len() - 1))
    }

    /// The next character, where only one will do.
    pub fn only_next(&self, at: &[usize]) -> Option<char> {
        let [position] = at else { return None };
        if let Some(Atom::One(Chars::Is(c))) = self.0.get(*position) { Some(*c) } else { None }
    }

    /// Adds the ranges of characters that can make a difference to the next step.
    pub fn named(&self, at: &[usize], named: &mut Vec<(char, char)>) {
        for atom in at.iter().filter_map(|&position| self.0.get(position)) {
            match atom {
                Atom::One(chars) | Atom::Many(chars) => chars.named(named),
                Atom::Optional(_) => {}
            }
        }
    }

    /// The runs of text that every match holds.
    pub fn required(&self) -> Vec<String> {
        let (mut runs, mut run, mut position) = (Vec::new(), String::new(), 0);
        while let Some(atom) = self.0.get(position) {
            position += 1;
            match atom {
                Atom::One(Chars::Is(c)) => {
                    run.push(*c);
                    continue;
                }
                Atom::Optional(length) => position += length,
                Atom::One(_) | Atom::Many(_) => {}
            }
            runs.push(std::mem::take(&mut run));
        }
        runs.push(run);
        runs
    }

    /// `at` with the positions that can be reached without reading. They all lie ahead, so one pass finds them.
    fn closed(&self, mut at: Positions) -> Positions {
        at.dedup();
        let mut index = 0;
        while let Some(&position) = at.get(index) {
            let ahead = match self.0.get(position) {
                Some(Atom::Many(_)) => [Some(position + 1), None],
                Some(Atom::Optional(length)) => [Some(position + 1), Some(position + 1 + length)],
                Some(Atom::One(_)) | None => [None, None],
            };
            for next in ahead.into_iter().flatten() {
                if let Err(slot) = at.binary_search(&next) {
                    at.insert(slot, next);
                }
            }
            index += 1;
        }
        at
    }
}
