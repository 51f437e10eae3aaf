//! The trusted kernel. Only this module can make a [`Verified`].
//!
//! `envelope` decodes the bytes. `replay` runs the witness once on a `machine`, whose state is a
//! `heap` and a `memory` of queries. `rules` then holds each step against that one run.

mod arithmetic;
mod compare;
mod envelope;
mod heap;
mod machine;
mod memory;
mod operations;
mod outside;
mod rejection;
mod replay;
mod rules;
mod units;

use prg_schema::certificate::{Body, Cell, ObjectId, Value};
use prg_schema::digest::Digest;

pub use envelope::open;
pub use machine::{Assumption, Event, Site};
pub use rejection::{Error, Rejection, ensure};
pub use rules::Conclusion;

/// A derivation that the kernel has accepted.
#[derive(Clone, Debug)]
pub struct Verified {
    body: Body,
    certificate_digest: Digest,
    conclusion: Conclusion,
    cycle: Cycle,
    assumptions: Vec<Assumption>,
}

/// What the replay saw between the head state and the end state.
#[derive(Clone, Debug, Default)]
pub struct Cycle {
    pub head_frame: ObjectId,
    pub head_state: Vec<(Cell, Value)>,
    /// Each event, the first time that it happened.
    pub events: Vec<Event>,
    /// The calls that lead from the head frame to the end frame.
    pub open_calls: Vec<Site>,
}

pub fn verify(bytes: &[u8]) -> Result<Verified, Rejection> {
    verify_if(bytes, |_| Ok(()))
}

/// Like [`verify`], with one more check of the body before any replay. It can only reject.
pub fn verify_if(
    bytes: &[u8],
    check: impl FnOnce(&Body) -> Result<(), Error>,
) -> Result<Verified, Rejection> {
    let body = envelope::open(bytes)?;
    check(&body)?;
    let units = units::Units::new(&body.facts);
    let run = replay::run(&units, &body.witness)?;
    Ok(Verified {
        conclusion: rules::derive(&body, &run)?,
        assumptions: run.machine.assumptions.into_iter().collect(),
        cycle: run.cycle,
        certificate_digest: Digest::of(bytes),
        body,
    })
}

impl Verified {
    pub fn body(&self) -> &Body {
        &self.body
    }

    /// The digest of the certificate's file.
    pub fn certificate_digest(&self) -> &Digest {
        &self.certificate_digest
    }

    pub fn conclusion(&self) -> &Conclusion {
        &self.conclusion
    }

    pub fn cycle(&self) -> &Cycle {
        &self.cycle
    }

    pub fn assumptions(&self) -> &[Assumption] {
        &self.assumptions
    }

    /// The rule of each step, premises first.
    pub fn rule_chain(&self) -> Vec<&'static str> {
        self.body
            .steps
            .iter()
            .map(|step| step.rule.name())
            .collect()
    }
}
