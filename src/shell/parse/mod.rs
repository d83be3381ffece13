//! The adapter from the parser's tree to ours. Nothing else imports the parser.

mod compound;
mod simple;
mod words;

use shuck_ast::{BinaryOp, Command, Span, Stmt, StmtSeq, StmtTerminator};
use shuck_parser::ShellDialect;
use shuck_parser::parser::Parser;

use super::tree::{Link, Node, Simple, Unreadable};
use crate::limits::{Exceeded, Limit};

/// Parses `source`, which stands `depth` levels deep in other shell. What does not parse becomes [`Node::Unreadable`].
pub fn parse(source: &str, depth: usize) -> Result<Node, Exceeded> {
    Limit::Command.admit(source.len())?;
    Limit::Nesting.admit(depth)?;
    let lowering = Lowering { source, depth };
    let bash = Parser::new(source).parse();
    if bash.is_ok() {
        return lowering.sequence(&bash.file.body);
    }
    let shuck_parser::Error::Parse { message: reason, .. } = bash.strict_error();
    if reason.contains("deep") || reason.contains("depth") {
        return Err(Exceeded(Limit::Nesting));
    }
    // The shell of the agent's Bash tool is the user's own, which on macOS is zsh.
    let zsh = Parser::with_dialect(source, ShellDialect::Zsh).parse();
    if zsh.is_ok() {
        return lowering.sequence(&zsh.file.body);
    }
    // The shell runs the lines that come before the fault.
    let unreadable = Node::Unreadable(Unreadable { source: source.into(), reason });
    Ok(Node::Sequence(vec![unreadable, lowering.sequence(&bash.file.body)?]))
}

#[derive(Debug, Clone, Copy)]
struct Lowering<'a> {
    source: &'a str,
    depth: usize,
}

impl<'a> Lowering<'a> {
    fn text(self, span: Span) -> &'a str {
        self.source.get(span.start.offset()..span.end.offset()).unwrap_or_default()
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
                let body = std::rc::Rc::new(self.statement(&function.body)?);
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
