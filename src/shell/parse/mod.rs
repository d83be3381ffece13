//! The adapter from the parser's tree to ours. Nothing else imports the parser.

mod braces;
mod compound;
mod lexer;
mod outline;
mod simple;
mod words;

use std::rc::Rc;

use shuck_ast::{BinaryOp, Command, Span, Stmt, StmtSeq, StmtTerminator};
use shuck_parser::ShellDialect;
use shuck_parser::parser::Parser;

pub use self::lexer::unescaped;
use self::outline::{Fault, Outline};
use super::tree::{Link, Node, Simple, Unreadable};
use crate::limits::{Exceeded, Limit};

/// Parses `source`, which stands `depth` levels deep in other shell. What does not parse becomes [`Node::Unreadable`].
pub fn parse(source: &str, depth: usize) -> Result<Node, Exceeded> {
    Limit::Command.admit(source.len())?;
    let outline = Outline::of(source, depth);
    let lowering = Lowering { source, outline: &outline, depth };
    let bash = Parser::new(&outline.text).parse();
    let unreadable = match outline.fault {
        Some(Fault::TooDeep) => return Err(Exceeded(Limit::Nesting)),
        Some(Fault::Open(opening)) => Unreadable::open(source, opening),
        None if bash.is_ok() => return lowering.sequence(&bash.file.body),
        None => {
            let shuck_parser::Error::Parse { message: reason, .. } = bash.strict_error();
            if reason.contains("deep") || reason.contains("depth") {
                return Err(Exceeded(Limit::Nesting));
            }
            // The shell of the agent's Bash tool is the user's own, which on macOS is zsh.
            let zsh = Parser::with_dialect(&outline.text, ShellDialect::Zsh).parse();
            if zsh.is_ok() {
                return lowering.sequence(&zsh.file.body);
            }
            Unreadable { source: source.into(), reason }
        }
    };
    // The shell runs the lines that come before the fault.
    let is_whole = |statement: &&Stmt| {
        outline.fault.is_none() || outline.text.rfind('\n').is_some_and(|end| statement.span.start.offset() < end)
    };
    let earlier = bash.file.body.iter().filter(is_whole).map(|statement| lowering.statement(statement));
    [Ok(Node::Unreadable(unreadable))].into_iter().chain(earlier).collect::<Result<_, _>>().map(Node::Sequence)
}

#[derive(Debug, Clone, Copy)]
struct Lowering<'a> {
    source: &'a str,
    outline: &'a Outline,
    depth: usize,
}

impl<'a> Lowering<'a> {
    /// The source that a span of the outline stands for.
    fn text(self, span: Span) -> &'a str {
        let [start, end] = [span.start, span.end].map(|position| self.outline.in_source(position.offset()));
        self.source.get(start..end.min(self.source.len())).unwrap_or_default()
    }

    fn deeper(self) -> Result<Self, Exceeded> {
        Limit::Nesting.admit(self.depth + 1)?;
        Ok(Self { depth: self.depth + 1, ..self })
    }

    fn sequence(self, sequence: &StmtSeq) -> Result<Node, Exceeded> {
        match sequence.stmts.as_slice() {
            [only] => self.statement(only),
            all => all.iter().map(|statement| self.statement(statement)).collect::<Result<_, _>>().map(Node::Sequence),
        }
    }

    fn statement(self, statement: &Stmt) -> Result<Node, Exceeded> {
        let around = |node: Node| -> Result<Node, Exceeded> {
            let redirects = self.redirects(&statement.redirects)?;
            Ok(if redirects.is_empty() { node } else { Node::Redirected(Box::new(node), redirects) })
        };
        let within = |simple: Simple| self.with_redirects(simple, &statement.redirects).map(Node::Simple);
        let mut node = match &statement.command {
            Command::Simple(simple) => within(self.simple(simple)?)?,
            Command::Builtin(builtin) => within(self.builtin(builtin)?)?,
            Command::Decl(declaration) => within(self.declaration(declaration)?)?,
            Command::Binary(binary) => around(self.binary(binary)?)?,
            Command::Compound(compound) => around(self.deeper()?.compound(compound)?)?,
            Command::Function(function) => {
                let body = Rc::new(self.statement(&function.body)?);
                let define =
                    |name: &shuck_ast::Name| Node::Function { name: name.as_str().to_owned(), body: body.clone() };
                Node::Sequence(function.header.static_names().map(define).collect())
            }
            Command::AnonymousFunction(function) => around(self.statement(&function.body)?)?,
        };
        if statement.negated {
            node = Node::Not(Box::new(node));
        }
        Ok(match statement.terminator {
            Some(StmtTerminator::Background(_)) => Node::Background(Box::new(node)),
            Some(StmtTerminator::Semicolon) | None => node,
        })
    }

    /// Flattens the parser's left-leaning tree without recursion, since a chain may be thousands long.
    fn binary(self, mut binary: &shuck_ast::BinaryCommand) -> Result<Node, Exceeded> {
        let link = |op: BinaryOp| match op {
            BinaryOp::And => Some(Link::And),
            BinaryOp::Or => Some(Link::Or),
            BinaryOp::Pipe | BinaryOp::PipeAll => None,
        };
        let is_pipe = link(binary.op).is_none();
        let mut rest = Vec::new();
        let first = loop {
            rest.push((link(binary.op), self.statement(&binary.right)?));
            let left = &*binary.left;
            match &left.command {
                Command::Binary(inner)
                    if link(inner.op).is_none() == is_pipe && !left.negated && left.redirects.is_empty() =>
                {
                    binary = inner;
                }
                _ => break self.statement(left)?,
            }
        };
        let rest = rest.into_iter().rev();
        Ok(if is_pipe {
            Node::Pipeline([first].into_iter().chain(rest.map(|(_, node)| node)).collect())
        } else {
            Node::Chain(Box::new(first), rest.filter_map(|(link, node)| Some((link?, node))).collect())
        })
    }
}
