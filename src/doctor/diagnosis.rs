//! The outcome of an examination.

/// How one check went. The worst is the greatest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Health {
    Good,
    /// Worth knowing, though the guard works.
    Caution,
    /// Some protection is not in force.
    Fault,
}

/// One thing that was looked at.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Check {
    pub health: Health,
    pub message: String,
    /// What to do about a problem.
    pub fix: Option<String>,
}

impl Check {
    pub(super) fn good(message: impl Into<String>) -> Self {
        Self { health: Health::Good, message: message.into(), fix: None }
    }

    pub(super) fn fault(message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { health: Health::Fault, message: message.into(), fix: Some(fix.into()) }
    }

    /// This check as no more than a caution.
    pub(super) fn softened(self) -> Self {
        Self { health: self.health.min(Health::Caution), ..self }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Diagnosis {
    pub checks: Vec<Check>,
}

impl Diagnosis {
    /// The worst of the checks.
    pub fn health(&self) -> Health {
        self.checks.iter().map(|check| check.health).max().unwrap_or(Health::Good)
    }

    pub fn is_healthy(&self) -> bool {
        self.health() < Health::Fault
    }
}
