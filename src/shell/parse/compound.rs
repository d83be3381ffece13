//! Conditionals, loops and groups.

use shuck_ast::{
    CaseTerminator, CompoundCommand, ConditionalBinaryOp, ConditionalExpr, ConditionalUnaryOp, StmtSeq, Word,
};

use super::Lowering;
use super::lexer::Quoting;
use crate::limits::Exceeded;
use crate::shell::tree::{CaseArm, Link, Node, Template};

impl Lowering<'_> {
    pub(super) fn compound(self, compound: &CompoundCommand) -> Result<Node, Exceeded> {
        let boxed = |sequence: &StmtSeq| self.sequence(sequence).map(Box::new);
        let each = |variable: &str, words: &[Word], body: &StmtSeq| {
            Ok(Node::For {
                variable: variable.to_owned(),
                words: self.words(words.iter().map(|word| word.span))?,
                body: boxed(body)?,
            })
        };
        let repeat = |header: &str, body: &StmtSeq| {
            Ok(Node::While { condition: Box::new(self.undecided(header)?), body: boxed(body)? })
        };
        match compound {
            CompoundCommand::If(branching) => {
                let first = [(&branching.condition, &branching.then_branch)];
                let arms =
                    first.into_iter().chain(branching.elif_branches.iter().map(|(condition, body)| (condition, body)));
                let arms = arms.map(|(condition, body)| Ok((self.sequence(condition)?, self.sequence(body)?)));
                let otherwise =
                    branching.else_branch.as_ref().map_or(Ok(Box::new(Node::Sequence(Vec::new()))), boxed)?;
                Ok(Node::If(arms.collect::<Result<_, _>>()?, otherwise))
            }
            CompoundCommand::For(looped) => {
                let variable = looped.targets.first().map_or("", |target| self.text(target.span));
                match &looped.words {
                    Some(words) => each(variable, words, &looped.body),
                    None => Ok(Node::For {
                        variable: variable.to_owned(),
                        words: vec![Template::arguments()],
                        body: boxed(&looped.body)?,
                    }),
                }
            }
            CompoundCommand::Foreach(looped) => each(looped.variable.as_str(), &looped.words, &looped.body),
            CompoundCommand::Select(looped) => each(looped.variable.as_str(), &looped.words, &looped.body),
            CompoundCommand::Repeat(looped) => repeat(self.text(looped.count.span), &looped.body),
            CompoundCommand::ArithmeticFor(looped) => {
                repeat(self.text(looped.left_paren_span.merge(looped.right_paren_span)), &looped.body)
            }
            CompoundCommand::While(looped) => {
                Ok(Node::While { condition: boxed(&looped.condition)?, body: boxed(&looped.body)? })
            }
            CompoundCommand::Until(looped) => Ok(Node::While {
                condition: Box::new(Node::Not(boxed(&looped.condition)?)),
                body: boxed(&looped.body)?,
            }),
            CompoundCommand::Case(case) => {
                let arms = case.cases.iter().map(|arm| {
                    let patterns = arm.patterns.iter().map(|pattern| self.word(pattern.span));
                    let goes_on = arm.terminator != CaseTerminator::Break;
                    Ok(CaseArm {
                        patterns: patterns.collect::<Result<_, _>>()?,
                        body: self.sequence(&arm.body)?,
                        goes_on,
                    })
                });
                Ok(Node::Case { subject: self.word(case.word.span)?, arms: arms.collect::<Result<_, _>>()? })
            }
            CompoundCommand::Subshell(body) => boxed(body).map(Node::Subshell),
            CompoundCommand::BraceGroup(body) => self.sequence(body),
            CompoundCommand::Arithmetic(sum) => self.undecided(self.text(sum.span)),
            CompoundCommand::Time(timed) => {
                timed.command.as_ref().map_or(Ok(Node::Sequence(Vec::new())), |inner| self.statement(inner))
            }
            CompoundCommand::Conditional(test) => self.condition(&test.expression),
            CompoundCommand::Coproc(coprocess) => Ok(Node::Background(Box::new(self.statement(&coprocess.body)?))),
            CompoundCommand::Always(always) => {
                Ok(Node::Sequence(vec![self.sequence(&always.body)?, self.sequence(&always.always_body)?]))
            }
        }
    }

    fn condition(self, expression: &ConditionalExpr) -> Result<Node, Exceeded> {
        let inner = |expression: &ConditionalExpr| self.deeper()?.condition(expression);
        let operand = |expression: &ConditionalExpr| self.word(expression.span());
        let not = |node: Node| Node::Not(Box::new(node));
        let is_empty = |expression| Ok(Node::Matches { subject: operand(expression)?, pattern: Template::default() });
        match expression {
            ConditionalExpr::Binary(binary) => {
                let chain = |link| Ok(Node::Chain(Box::new(inner(&binary.left)?), vec![(link, inner(&binary.right)?)]));
                let matches =
                    || Ok(Node::Matches { subject: operand(&binary.left)?, pattern: operand(&binary.right)? });
                match binary.op {
                    ConditionalBinaryOp::And => chain(Link::And),
                    ConditionalBinaryOp::Or => chain(Link::Or),
                    ConditionalBinaryOp::PatternEq | ConditionalBinaryOp::PatternEqShort => matches(),
                    ConditionalBinaryOp::PatternNe => matches().map(not),
                    ConditionalBinaryOp::RegexMatch => {
                        Ok(Node::Searches { subject: operand(&binary.left)?, pattern: operand(&binary.right)? })
                    }
                    _ => self.undecided(self.text(expression.span())),
                }
            }
            ConditionalExpr::Unary(unary) => match unary.op {
                ConditionalUnaryOp::Not => inner(&unary.expr).map(not),
                ConditionalUnaryOp::EmptyString => is_empty(&unary.expr),
                ConditionalUnaryOp::NonEmptyString => is_empty(&unary.expr).map(not),
                _ => self.undecided(self.text(expression.span())),
            },
            ConditionalExpr::Parenthesized(group) => inner(&group.expr),
            ConditionalExpr::Word(_)
            | ConditionalExpr::Pattern(_)
            | ConditionalExpr::Regex(_)
            | ConditionalExpr::VarRef(_) => is_empty(expression).map(not),
        }
    }

    fn undecided(self, text: &str) -> Result<Node, Exceeded> {
        let quoting = if text.starts_with("((") { Quoting::Heredoc } else { Quoting::None };
        Ok(Node::Undecided(Template::opaque(self.template(text, quoting)?, text)))
    }
}
