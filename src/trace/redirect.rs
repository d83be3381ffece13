//! Redirections.

use std::path::Path;
use std::rc::Rc;

use super::state::State;
use super::tracer::{Context, Traced, Tracer};
use super::{Access, Change, FileAction};
use crate::git::Printed;
use crate::paths;
use crate::shell::{Redirect, Word, shown_command};

impl Tracer {
    /// Runs `body` with its streams redirected.
    pub(super) fn redirected(
        &mut self,
        redirects: &[Redirect],
        mut state: State,
        context: &Context,
        body: impl FnOnce(&mut Self, State, &Context) -> Traced,
    ) -> Traced {
        if redirects.is_empty() {
            return body(self, state, context);
        }
        let mut inner = context.clone();
        let (mut outputs, mut is_diverted, mut has_input) = (Vec::new(), false, false);
        for redirect in redirects {
            let input = match redirect {
                Redirect::Text { text, is_stdin } => {
                    is_stdin.then_some(Printed::Text(self.text(text, &mut state, context)?))
                }
                Redirect::Read { path, is_stdin } => {
                    let word = self.text(path, &mut state, context)?;
                    let path = paths::joined(&state.folder, word.as_str());
                    let contents = self.contents(&path).unwrap_or_else(|| Printed::Text(Word::unknown(word.as_str())));
                    if !is_device(&path) {
                        let file = FileAction { path, access: Access::Read, recursive: false };
                        self.emit_file(file, &state, &shown(context, "<", &word).source);
                    }
                    is_stdin.then_some(contents)
                }
                Redirect::Write { path, appends, is_stdout } => {
                    let word = self.fields(std::slice::from_ref(path), &mut state, context)?.pop().unwrap_or_default();
                    let path = paths::joined(&state.folder, word.as_str());
                    is_diverted |= is_stdout;
                    outputs.extend((!is_device(&path)).then_some((word, path, *appends, *is_stdout)));
                    None
                }
                Redirect::Silence => {
                    is_diverted = true;
                    None
                }
            };
            if let Some(input) = input {
                (inner.stdin, has_input) = (Some(Rc::new(input)), true);
            }
        }
        let before = state.clone();
        if is_diverted {
            (inner.is_read, state.printed) = (outputs.iter().any(|(.., is_stdout)| *is_stdout), None);
        }
        state.lines_read = if has_input { 0 } else { state.lines_read };
        let mut flow = body(self, state, &inner)?;
        let printed = is_diverted.then(|| flow.take_printed(&context.source));
        for state in flow.states_mut() {
            state.printed = if is_diverted { before.printed.clone() } else { state.printed.take() };
            state.lines_read = if has_input { before.lines_read } else { state.lines_read };
        }
        for (word, path, appends, is_stdout) in outputs {
            let context = &shown(context, if appends { ">>" } else { ">" }, &word);
            let printed = printed.as_ref().filter(|_| is_stdout);
            if !appends {
                self.revert_by_copy(printed, &path, &before, context)?;
            }
            let text = printed.map_or_else(|| Word::unknown("errors"), Printed::text);
            let change = match (appends, text.prefix().is_empty() && text.known().is_none()) {
                (true, _) => Change::Append(text),
                (false, false) => Change::Replace(text),
                (false, true) => Change::Opaque,
            };
            self.emit_file(
                FileAction { path, access: Access::Write(change), recursive: false },
                &before,
                &context.source,
            );
        }
        Ok(flow)
    }
}

/// `context`, with the redirection as its source if it belongs to a compound command, which has none.
fn shown(context: &Context, operator: &str, file: &Word) -> Context {
    let source = if context.source.is_empty() {
        shown_command([operator, file.as_str()]).into()
    } else {
        context.source.clone()
    };
    Context { source, ..context.clone() }
}

fn is_device(path: &Path) -> bool {
    path.starts_with("/dev") && !path.starts_with("/dev/shm")
}
