//! Claude Code's settings: manifest, plan, audit, edit and store.
