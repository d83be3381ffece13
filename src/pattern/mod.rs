//! Matching and containment of permission patterns.
