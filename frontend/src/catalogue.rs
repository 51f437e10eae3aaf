//! What the frontend knows of libraries: C# models, and conventions for all that has no model.

pub mod conventions;

/// A model file that is compiled into the binary.
#[derive(Clone, Copy, Debug)]
pub struct ModelFile {
    pub name: &'static str,
    pub text: &'static str,
}

macro_rules! model_files {
    ($($name:literal),* $(,)?) => {
        &[$(ModelFile { name: $name, text: include_str!(concat!("../catalogue/", $name)) }),*]
    };
}

/// The models. `catalogue/README.md` says how they are written and bound.
pub const FILES: &[ModelFile] = model_files![
    "Collections.cs",
    "Core.cs",
    "Elements.cs",
    "Exceptions.cs",
    "Intrinsic.cs",
    "Numbers.cs",
    "Readers.cs",
    "Sequences.cs",
    "Spans.cs",
    "Streams.cs",
    "Text.cs",
    "Walks.cs",
    "Xml.cs"
];

/// The namespaces that every model file imports without saying so.
pub const IMPLICIT_USINGS: &[&str] = &["System", "Prg"];
