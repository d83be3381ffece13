//! Which steps are known to have succeeded on a path.

use std::ops::Range;
use std::rc::Rc;

/// Steps that are known to have succeeded, as a list that paths share.
#[derive(Debug, Clone, Default)]
pub struct Proof(Option<Rc<Link>>);

#[derive(Debug)]
struct Link {
    steps: Range<usize>,
    /// The command that they come from, which is the same on every path that runs it.
    source: Rc<str>,
    length: usize,
    earlier: Proof,
}

impl Proof {
    /// This proof with the `steps` of the command `source` added.
    #[must_use]
    pub fn and(&self, steps: Range<usize>, source: &Rc<str>) -> Self {
        Self(Some(Rc::new(Link { steps, source: source.clone(), length: self.length() + 1, earlier: self.clone() })))
    }

    /// What both proofs hold.
    #[must_use]
    pub fn shared_with(&self, other: &Self) -> Self {
        let (mut ours, mut theirs) = (self, other);
        let (mut only_ours, mut only_theirs) = (Vec::new(), Vec::new());
        while let (Some(a), Some(b)) = (&ours.0, &theirs.0)
            && !Rc::ptr_eq(a, b)
        {
            if a.length >= b.length {
                only_ours.push(a);
                ours = &a.earlier;
            } else {
                only_theirs.push(b);
                theirs = &b.earlier;
            }
        }
        let tail = if ours.0.is_some() && theirs.0.is_some() { ours.clone() } else { Self::default() };
        let others: Vec<&Link> = only_theirs
            .into_iter()
            .map(AsRef::as_ref)
            .chain(theirs.links().take(usize::from(tail.0.is_none())))
            .collect();
        let shared = only_ours
            .into_iter()
            .rev()
            .filter(|link| others.iter().any(|other| Rc::ptr_eq(&other.source, &link.source)));
        shared.fold(tail, |proof, link| proof.and(link.steps.clone(), &link.source))
    }

    /// Indices into the trace's steps, latest first.
    pub fn steps(&self) -> impl Iterator<Item = usize> {
        self.links().flat_map(|link| link.steps.clone().rev())
    }

    fn links(&self) -> impl Iterator<Item = &Link> {
        std::iter::successors(self.0.as_deref(), |link| link.earlier.0.as_deref())
    }

    fn length(&self) -> usize {
        self.0.as_ref().map_or(0, |link| link.length)
    }
}

impl Drop for Link {
    /// A long list is taken apart in a loop, where the default would recurse.
    fn drop(&mut self) {
        while let Some(mut earlier) = self.earlier.0.take().and_then(Rc::into_inner) {
            self.earlier = std::mem::take(&mut earlier.earlier);
        }
    }
}
