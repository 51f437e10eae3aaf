//! Code as one line, so that reformatting changes no message and no fingerprint.

use super::tokens::{Kind, Tokens, is_keyword};

/// The tokens of this code on one line, spaced by rule and not as they were written.
pub fn normalize(code: &str) -> String {
    let tokens = Tokens::of(code);
    let mut line = String::with_capacity(code.len());
    let mut follows_operand = false;
    let mut allows_space = false;
    let mut type_arguments_end = 0;
    let mut n_open_conditionals = 0;
    for at in 0..tokens.len() {
        let (kind, text) = (tokens.kind(at), tokens.text(at));
        if at >= type_arguments_end && tokens.kind_before(at) == Kind::Word {
            let end = tokens.after_type_arguments(at);
            let is_compared = matches!(tokens.kind(end), Kind::Number | Kind::Greater);
            type_arguments_end = if is_compared { at } else { end };
        }
        let is_in_type = at < type_arguments_end;
        let follows_cast = tokens.kind_before(at) == Kind::CloseParen;
        // Whether it allows a space before it and after it, and whether it ends an operand.
        let (before, after, is_operand) = match kind {
            Kind::Word if is_keyword(text) => (true, true, false),
            Kind::Text if text.starts_with(['}', ':']) => (false, false, false),
            Kind::Word | Kind::Number | Kind::Text => (!follows_cast, true, true),
            Kind::OpenText => (true, false, false),
            Kind::OpenParen | Kind::OpenBracket => (!follows_operand, false, false),
            Kind::CloseParen | Kind::CloseBracket | Kind::CloseText => (false, true, true),
            Kind::CloseBrace => (true, true, true),
            Kind::Comma | Kind::Semicolon => (false, true, false),
            Kind::Dot => (false, false, false),
            Kind::Less if is_in_type => (false, false, false),
            Kind::Greater | Kind::Question | Kind::Star if is_in_type => (false, true, true),
            Kind::Greater => (tokens.kind_before(at) != Kind::Greater, true, false),
            Kind::Question
                if tokens.kind(at + 1).closes() || tokens.kind(at + 1) == Kind::OpenBracket =>
            {
                (false, true, true)
            }
            Kind::Question => {
                n_open_conditionals += 1;
                (true, true, false)
            }
            Kind::Colon if n_open_conditionals == 0 => (false, true, false),
            Kind::Colon => {
                n_open_conditionals -= 1;
                (true, true, false)
            }
            _ if text == ".." => (!follows_operand, false, false),
            _ if follows_operand && (kind == Kind::Step || text == "!") => (false, true, true),
            _ if !follows_operand
                && matches!(text, "++" | "--" | "!" | "~" | "-" | "+" | "*" | "&" | "^") =>
            {
                (true, false, false)
            }
            _ => (true, true, false),
        };
        if allows_space && before {
            line.push(' ');
        }
        line.extend(text.chars().map(|c| if c == '\n' { ' ' } else { c }));
        (allows_space, follows_operand) = (after, is_operand);
    }
    line
}
