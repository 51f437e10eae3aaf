//! Reads files that a certificate or a bundle names, and that may be anything.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use prg_schema::limits::MAX_CERTIFICATE_BYTES;

/// The regular file at a relative path, unless the path or a link leads out of the canonical `root`.
pub fn inside(root: &Path, relative: &str) -> io::Result<PathBuf> {
    let mut parts = Path::new(relative).components();
    if parts.all(|part| matches!(part, Component::Normal(_))) {
        let path = root.join(relative).canonicalize()?;
        if path.starts_with(root) && path.is_file() {
            return Ok(path);
        }
    }
    Err(io::Error::other("not a file inside the folder"))
}

/// Reads one byte more than a certificate may have, which is enough to refuse it.
pub fn read_certificate(path: impl AsRef<Path>) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(1 << 16);
    let mut file = File::open(path)?.take(MAX_CERTIFICATE_BYTES as u64 + 1);
    file.read_to_end(&mut bytes).and(Ok(bytes))
}
