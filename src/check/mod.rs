//! Proves that protection is in force and that nothing was weakened since a base.
