//! A file's bytes as text.

use std::borrow::Cow;
use std::io::Read;
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use prg_schema::digest::Digest;

use super::problems::{Failure, ProblemKind};

const MAX_FILE_BYTES: u64 = 32 << 20;

/// Text with no byte order mark, in which every line ends with `\n`.
pub(crate) struct SourceText {
    text: Cow<'static, str>,
    origin: Option<(PathBuf, &'static Encoding)>,
}

impl SourceText {
    /// A byte order mark outranks the encoding. What does not decode becomes U+FFFD.
    pub fn read(path: &Path, encoding: &'static Encoding) -> Result<Self, Failure> {
        let text = decode(&read_bytes(path)?, encoding).into();
        Ok(Self {
            text,
            origin: Some((path.to_owned(), encoding)),
        })
    }

    /// Text that is no file's.
    pub fn given(text: impl Into<Cow<'static, str>>) -> Self {
        let mut text = text.into();
        if text.contains('\r') {
            text = with_line_feeds(&text).into();
        }
        Self { text, origin: None }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Few files are cited, so their bytes are read again. A file that has changed since is not
    /// vouched for: it gets the digest of the text that was analysed.
    pub fn digest(&self) -> Digest {
        let on_disk = self.origin.as_ref().and_then(|(path, encoding)| {
            read_bytes(path)
                .ok()
                .filter(|bytes| decode(bytes, encoding) == self.text)
        });
        Digest::of_source(on_disk.as_deref().unwrap_or(self.text.as_bytes()))
    }
}

fn read_bytes(path: &Path) -> Result<Vec<u8>, Failure> {
    // Opening a pipe would block, so its kind is asked first.
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(Failure::new(
            ProblemKind::Unreadable,
            "is not a regular file",
        ));
    }
    if metadata.len() > MAX_FILE_BYTES {
        let message = format!("is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20);
        return Err(Failure::new(ProblemKind::TooLarge, message));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
    std::fs::File::open(path)?
        .take(MAX_FILE_BYTES)
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn decode(bytes: &[u8], encoding: &'static Encoding) -> String {
    let (text, _, _) = encoding.decode(bytes);
    with_line_feeds(text.trim_end_matches('\x1A'))
}

fn with_line_feeds(text: &str) -> String {
    let mut result = String::with_capacity(text.len());
    let mut start = 0;
    for at in memchr::memchr_iter(b'\r', text.as_bytes()) {
        result.push_str(&text[start..at]);
        start = at + 1;
        if !text[start..].starts_with('\n') {
            result.push('\n');
        }
    }
    result.push_str(&text[start..]);
    result
}
