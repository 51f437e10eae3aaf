//! The conformance vectors, each with the error that it must get.

mod audit;
mod comparison;
mod encoding;
mod findings;
mod limits;
mod operations;
mod outside;
mod replay;
mod steps;

pub use audit::{FACTS, facts_file, worker};

pub struct Case {
    pub name: String,
    pub error: Option<&'static str>,
    pub bytes: Vec<u8>,
    /// The paths for `--facts` and `--source`.
    pub inputs: [Option<&'static str>; 2],
}

#[derive(Default)]
struct Cases(Vec<Case>);

pub fn all() -> Vec<Case> {
    let mut cases = Cases::default();
    audit::add(&mut cases);
    comparison::add(&mut cases);
    encoding::add(&mut cases);
    findings::add(&mut cases);
    limits::add(&mut cases);
    operations::add(&mut cases);
    outside::add(&mut cases);
    replay::add(&mut cases);
    steps::add(&mut cases);
    cases.0
}

impl Cases {
    fn valid(&mut self, name: &str, bytes: impl Into<Vec<u8>>) -> &mut Case {
        let (name, bytes) = (name.to_owned(), bytes.into());
        self.0.push(Case {
            name,
            error: None,
            bytes,
            inputs: [None; 2],
        });
        self.0.last_mut().unwrap()
    }

    fn reject(&mut self, name: &str, error: &'static str, bytes: impl Into<Vec<u8>>) -> &mut Case {
        let case = self.valid(name, bytes);
        case.error = Some(error);
        case
    }
}
