//! Seeded random tests.

use fastrand::Rng;

/// A generator for each round. `GITFLOW_HOOKS_ROUNDS` replaces the `usual` number, and `GITFLOW_HOOKS_SEED` the first seed.
pub fn rounds(usual: u64) -> impl Iterator<Item = (u64, Rng)> {
    let number = |name: &str, usual: u64| std::env::var(name).map_or(usual, |text| text.parse().unwrap());
    let first = number("GITFLOW_HOOKS_SEED", 0);
    (first..first + number("GITFLOW_HOOKS_ROUNDS", usual)).map(|seed| (seed, Rng::with_seed(seed)))
}

/// One of `choices`.
pub fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}
