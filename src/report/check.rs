//! The findings of `check`, in each of its formats.
