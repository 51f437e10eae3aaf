//! Where a string or character literal ends, in each of its forms.

/// How a literal opens, which decides how it goes on.
#[derive(Clone, Copy)]
pub(super) struct Quote {
    mark: u8,
    /// One, or three and more for a raw string.
    n_marks: usize,
    n_dollars: usize,
    is_verbatim: bool,
}

pub(super) enum Stop {
    Closed,
    /// An interpolated expression follows.
    Hole,
    Unfinished,
}

impl Quote {
    /// The opening here, and where the content starts. If there is none, the end of the prefix.
    pub fn read(bytes: &[u8], start: usize) -> Result<(Self, usize), usize> {
        let is_prefix = |byte: &&u8| matches!(byte, b'$' | b'@');
        let at = start + bytes[start..].iter().take_while(is_prefix).count();
        let Some(&mark @ (b'"' | b'\'')) = bytes.get(at) else {
            return Err(at);
        };
        let is_verbatim = bytes[start..at].contains(&b'@');
        let n_marks = match run_length(bytes, at) {
            length @ 3.. if mark == b'"' && !is_verbatim => length,
            _ => 1,
        };
        let quote = Self {
            mark,
            n_marks,
            n_dollars: at - start - usize::from(is_verbatim),
            is_verbatim,
        };
        Ok((quote, at + n_marks))
    }

    /// Reads content from here, and says why and where it stopped.
    pub fn scan(self, bytes: &[u8], mut at: usize) -> (Stop, usize) {
        let is_raw = self.n_marks > 1;
        let is_plain = !is_raw && !self.is_verbatim;
        while let Some(&byte) = bytes.get(at) {
            match byte {
                b'\\' if is_plain => at += 2,
                b'\n' if is_plain => return (Stop::Unfinished, at),
                b'{' if self.n_dollars > 0 => {
                    let n_braces = run_length(bytes, at);
                    at += n_braces;
                    if (is_raw && n_braces >= self.n_dollars) || (!is_raw && n_braces % 2 == 1) {
                        return (Stop::Hole, at);
                    }
                }
                _ if byte == self.mark => {
                    let n_marks = if is_plain { 1 } else { run_length(bytes, at) };
                    at += n_marks;
                    if (is_raw && n_marks >= self.n_marks) || (!is_raw && n_marks % 2 == 1) {
                        let is_utf8 = matches!(bytes[at..], [b'u' | b'U', b'8', ..]);
                        return (Stop::Closed, if is_utf8 { at + 2 } else { at });
                    }
                }
                _ => at += 1,
            }
        }
        (Stop::Unfinished, bytes.len())
    }
}

/// How often the byte here repeats.
fn run_length(bytes: &[u8], at: usize) -> usize {
    let same = bytes[at..].iter().take_while(|&&byte| byte == bytes[at]);
    same.count()
}
