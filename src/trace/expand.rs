//! Word expansion: variables, substitutions, splitting and globs.

use super::state::{Flow, State};
use super::tracer::{Context, Traced, Tracer};
use super::{filter, glob};
use crate::git::Exit;
use crate::limits::Limit;
use crate::paths;
use crate::shell::{Index, Node, Operator, Parameter, Part, Side, Template, Word};
use crate::text::glob_matches;

/// The words that one template gives.
#[derive(Default)]
struct Fields {
    done: Vec<Field>,
    open: Option<Field>,
    /// The characters that split an unquoted expansion, where it is split.
    separators: Option<String>,
    /// How the last substitution ended.
    substituted: Option<Flow>,
}

#[derive(Default)]
struct Field {
    text: String,
    /// The text as a glob, with what was quoted escaped. It is kept from the first unquoted wildcard on.
    pattern: Option<String>,
}

impl Fields {
    fn push(&mut self, text: &str, quoted: bool) {
        let field = self.open.get_or_insert_default();
        if field.pattern.is_none() && !quoted && text.contains(['*', '?', '[']) {
            field.pattern = Some(glob::escaped(&field.text));
        }
        if let Some(pattern) = &mut field.pattern {
            if quoted { pattern.push_str(&glob::escaped(text)) } else { pattern.push_str(text) }
        }
        field.text.push_str(text);
    }

    /// Adds the result of an expansion.
    fn push_value(&mut self, value: &str, quoted: bool) {
        let Some(separators) = self.separators.clone().filter(|_| !quoted) else { return self.push(value, quoted) };
        for (at, piece) in value.split(|c| separators.contains(c)).enumerate() {
            if at > 0 {
                self.cut();
            }
            if !piece.is_empty() {
                self.push(piece, false);
            }
        }
    }

    fn cut(&mut self) {
        self.done.extend(self.open.take());
    }
}

impl Tracer {
    /// The words that `templates` give as a command's arguments.
    pub(super) fn fields(&mut self, templates: &[Template], state: &mut State, context: &Context) -> Traced<Vec<Word>> {
        let mut words = Vec::with_capacity(templates.len());
        for template in templates {
            let splits = template.0.iter().any(|part| !matches!(part, Part::Text { .. }));
            let mut fields = Fields { separators: splits.then(|| state.separators().to_owned()), ..Fields::default() };
            self.expand(template, &mut fields, state, context)?;
            fields.cut();
            for Field { text, pattern } in fields.done {
                let matched = pattern.map(|pattern| glob::expand(&pattern, &state.folder)).unwrap_or_default();
                if matched.is_empty() { words.push(text.into()) } else { words.extend(matched) }
            }
            Limit::Expansion.admit(words.len())?;
        }
        Ok(words)
    }

    /// The one word that `template` gives where nothing is split.
    pub(super) fn text(&mut self, template: &Template, state: &mut State, context: &Context) -> Traced<Word> {
        Ok(self.text_and_status(template, state, context)?.0)
    }

    /// As [`Self::text`], with how the last substitution in it ended.
    pub(super) fn text_and_status(
        &mut self,
        template: &Template,
        state: &mut State,
        context: &Context,
    ) -> Traced<(Word, Option<Flow>)> {
        let mut fields = Fields::default();
        self.expand(template, &mut fields, state, context)?;
        Ok((fields.open.unwrap_or_default().text.into(), fields.substituted))
    }

    /// How a test of `subject` against the glob `pattern` ends.
    pub(super) fn matches(
        &mut self,
        subject: &Word,
        pattern: &Template,
        state: &mut State,
        context: &Context,
    ) -> Traced<Exit> {
        let pattern = self.pattern(pattern, state, context)?;
        let is_sure = subject.known().is_some() && pattern.known().is_some() && !pattern.as_str().contains('(');
        let matches = glob_matches(pattern.as_str(), subject.as_str());
        Ok(if is_sure || pattern == *"*" { matches.into() } else { Exit::Either })
    }

    /// How a search of `subject` for the regular expression `pattern` ends.
    pub(super) fn searches(
        &mut self,
        subject: &Word,
        pattern: &Template,
        state: &mut State,
        context: &Context,
    ) -> Traced<Exit> {
        // What is quoted stands for itself, which the text alone no longer shows.
        let is_plain = pattern.0.iter().all(|part| match part {
            Part::Text { quoted, .. } | Part::Substitution { quoted, .. } => !quoted,
            Part::Parameter(parameter) => !parameter.quoted,
            Part::Process(_) | Part::Opaque { .. } => false,
        });
        let pattern = self.text(pattern, state, context)?;
        let known = subject.known().zip(pattern.known()).filter(|_| is_plain);
        let found = known.and_then(|(subject, pattern)| filter::search(pattern, subject));
        Ok(found.map_or(Exit::Either, Exit::from))
    }

    fn pattern(&mut self, template: &Template, state: &mut State, context: &Context) -> Traced<Word> {
        let mut fields = Fields::default();
        self.expand(template, &mut fields, state, context)?;
        let Field { text, pattern } = fields.open.unwrap_or_default();
        Ok(pattern.unwrap_or_else(|| glob::escaped(&text)).into())
    }

    fn expand(&mut self, template: &Template, fields: &mut Fields, state: &mut State, context: &Context) -> Traced<()> {
        for (at, part) in template.0.iter().enumerate() {
            match part {
                Part::Text { text, quoted: false } if at == 0 && text.starts_with('~') => {
                    let (user, rest) = text.split_at(text.find('/').unwrap_or(text.len()));
                    let name = match user {
                        "~" => "HOME",
                        "~+" => "PWD",
                        "~-" => "OLDPWD",
                        _ => user,
                    };
                    fields.push(self.values(name, state).first().map_or("", Word::as_str), true);
                    fields.push(rest, false);
                }
                Part::Text { text, quoted } => fields.push(text, *quoted),
                Part::Parameter(parameter) => self.parameter(parameter, fields, state, context)?,
                Part::Substitution { body, source, quoted } => {
                    let mut flow = self.substitute(body, state, context)?;
                    let text = flow.take_printed(source).text();
                    fields.push_value(text.as_str().trim_end_matches('\n'), *quoted);
                    fields.substituted = Some(flow);
                }
                Part::Process(body) => {
                    let contents = self.substitute(body, state, context)?.take_printed("a process");
                    let path = format!("/dev/fd/{}", self.steps.len());
                    fields.push(&path, true);
                    self.note_contents(path.into(), contents);
                }
                Part::Opaque { inner, source } => {
                    self.text(inner, state, context)?;
                    state.forget_computed(source);
                    fields.push(Word::unknown(source).as_str(), true);
                }
            }
            Limit::Command.admit(fields.open.as_ref().map_or(0, |field| field.text.len()))?;
        }
        Ok(())
    }

    /// Runs the commands inside a word. What they do to git stays in `state`.
    fn substitute(&mut self, body: &Node, state: &mut State, context: &Context) -> Traced {
        let inner = State { printed: None, ..state.clone() };
        let flow = self.subshell(body, &inner, &Context { is_read: true, is_tested: true, ..context.clone() })?;
        if let Some(world) = flow.joined_world() {
            state.world = world;
        }
        Ok(flow)
    }

    fn parameter(
        &mut self,
        parameter: &Parameter,
        fields: &mut Fields,
        state: &mut State,
        context: &Context,
    ) -> Traced<()> {
        let mut values = self.values(&parameter.name, state);
        if let Index::At(index) = parameter.index
            && values.iter().all(|value| index == 0 || value.known().is_some())
        {
            values = values.into_iter().nth(index).into_iter().collect();
        }
        let is_set = values.iter().any(|value| !value.prefix().is_empty());
        let is_unsure = !is_set && values.iter().any(|value| value.known().is_none());
        match &parameter.operator {
            Some((Operator::Default { .. } | Operator::Alternative, operand)) if is_unsure => {
                drop(self.text(operand, state, context)?);
            }
            Some((Operator::Default { assigns: true }, operand)) if !is_set => {
                values = vec![self.text(operand, state, context)?];
                state.assign(&parameter.name, values.clone());
            }
            Some((Operator::Default { .. }, operand)) if !is_set => {
                return self.operand(operand, parameter.quoted, fields, state, context);
            }
            Some((Operator::Alternative, operand)) if is_set => {
                return self.operand(operand, parameter.quoted, fields, state, context);
            }
            Some((Operator::Require, operand)) if !is_set => drop(self.text(operand, state, context)?),
            Some((Operator::Trim { side, longest }, operand)) => {
                let pattern = self.pattern(operand, state, context)?;
                values = values.iter().map(|value| trimmed(value, &pattern, *side, *longest)).collect();
            }
            Some((Operator::Replace { old, every }, operand)) => {
                let new = self.text(operand, state, context)?;
                values = values.iter().map(|value| replaced(value, old, &new, *every)).collect();
            }
            Some((Operator::Default { .. } | Operator::Alternative | Operator::Require, _)) | None => {}
        }
        if parameter.index != Index::Each || fields.separators.is_none() {
            fields.push_value(Word::joined(values, " ").as_str(), parameter.quoted);
            return Ok(());
        }
        for (at, value) in values.iter().enumerate() {
            if at > 0 {
                fields.cut();
            }
            fields.push_value(value.as_str(), parameter.quoted);
        }
        Ok(())
    }

    fn operand(
        &mut self,
        operand: &Template,
        quoted: bool,
        fields: &mut Fields,
        state: &mut State,
        context: &Context,
    ) -> Traced<()> {
        match operand.0.as_slice() {
            [] => fields.push_value("", quoted),
            [Part::Text { text, quoted }] if !text.starts_with('~') => fields.push_value(text, *quoted),
            _ => self.expand(operand, fields, state, context)?,
        }
        Ok(())
    }

    /// A variable's words. What the line has not set is unknown, since the agent's shell is not ours.
    pub(super) fn values(&self, name: &str, state: &State) -> Vec<Word> {
        if let Some(variable) = state.shell.variables.get(name).filter(|_| name != "PWD") {
            return variable.values.clone();
        }
        let env = &self.repositories.env;
        let known = match (name, &state.shell.arguments) {
            ("@" | "*", Some(arguments)) => return arguments.clone(),
            ("#", Some(arguments)) if arguments.iter().all(|word| word.known().is_some()) => {
                Some(arguments.len().to_string().into())
            }
            ("PWD", _) => Some(paths::word(&state.folder)),
            ("HOME", _) => env.home().map(paths::word),
            ("CLAUDE_PROJECT_DIR" | "CLAUDE_CONFIG_DIR" | "XDG_CONFIG_HOME" | "XDG_STATE_HOME" | "TMPDIR", _) => {
                env.var(name).map(|value| paths::word(value.as_ref()))
            }
            (_, Some(arguments)) => match name.parse::<usize>() {
                Ok(position @ 1..) => return arguments.get(position - 1).cloned().into_iter().collect(),
                Ok(0) | Err(_) => None,
            },
            (_, None) => None,
        };
        vec![known.unwrap_or_else(|| Word::unknown(name))]
    }
}

/// The most bytes of a value that is trimmed or has text replaced. A longer one becomes unknown.
const LONGEST_VALUE: usize = 4096;

fn replaced(value: &Word, old: &str, new: &Word, every: bool) -> Word {
    // Whether `&` stands for the match depends on the shell's version.
    let is_plain = |text: &&str| text.len() <= LONGEST_VALUE && !text.contains('&');
    match value.known().filter(is_plain).zip(new.known().filter(is_plain)) {
        Some((text, new)) => text.replacen(old, new, if every { usize::MAX } else { 1 }).into(),
        None => Word::unknown(&format!("{}/{old}/{}", value.as_str(), new.as_str())),
    }
}

fn trimmed(value: &Word, pattern: &Word, side: Side, longest: bool) -> Word {
    let (Some(text), Some(glob)) = (value.known().filter(|text| text.len() <= LONGEST_VALUE), pattern.known()) else {
        return Word::unknown(&format!("{}{}", value.as_str(), pattern.as_str()));
    };
    let cuts = (0..=text.len()).filter(|at| text.is_char_boundary(*at)).map(|at| text.split_at(at));
    let rests = cuts.filter_map(|(start, end)| match side {
        Side::Start => glob_matches(glob, start).then_some(end),
        Side::End => glob_matches(glob, end).then_some(start),
    });
    if longest { rests.min_by_key(|rest| rest.len()) } else { rests.max_by_key(|rest| rest.len()) }
        .unwrap_or(text)
        .into()
}
