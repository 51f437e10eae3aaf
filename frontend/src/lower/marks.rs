//! A unit's marks. Only a unit that a certificate cites needs their places and their words.

use prg_schema::facts::BlockId;
use prg_schema::source::Mark;

use super::finish::excerpt;
use super::graph::{Draft, DraftMark, Wording};
use crate::symbols::{File, MemberId, Symbols};

pub(crate) struct Marks(Box<[(BlockId, DraftMark)]>);

impl Marks {
    pub(super) fn of(blocks: &[Draft]) -> Self {
        let mut marks = Vec::with_capacity(blocks.iter().map(|it| it.marks.len()).sum());
        for (block, draft) in (0..).zip(blocks) {
            marks.extend(draft.marks.iter().map(|mark| (block, mark.clone())));
        }
        Self(marks.into())
    }

    pub fn spelled_out(&self, symbols: &Symbols, file: &File) -> Vec<Mark> {
        let text = |mark: &DraftMark| match mark.wording {
            Wording::Code => excerpt(mark.range, file.text()),
            Wording::Negated(false) => format!("!{}", excerpt(mark.range, file.text())),
            Wording::Negated(true) => format!("!({})", excerpt(mark.range, file.text())),
            Wording::Returned => format!("return {}", excerpt(mark.range, file.text())),
            Wording::Other(range) => excerpt(range, file.text()),
            Wording::Member(id) => display_name(symbols, id).to_owned(),
            Wording::Fixed(text) => text.to_owned(),
        };
        let marks = self.0.iter().map(|(block, mark)| Mark {
            block: *block,
            op: mark.op,
            kind: mark.kind,
            span: file.span(mark.range),
            text: text(mark).into(),
        });
        marks.collect()
    }
}

/// A constructor goes by the name of its type.
fn display_name(symbols: &Symbols, id: MemberId) -> &str {
    match symbols.name(id) {
        ".ctor" => &symbols.definition(symbols.owner(id)).name,
        name => name,
    }
}
