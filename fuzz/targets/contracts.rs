//! Any bytes either are project contracts, or get an error on one of their lines.

#![no_main]

use prg_frontend::declared::Contracts;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Err(error) = Contracts::parse(bytes) {
        let n_lines = bytes.split(|byte| b"\r\n".contains(byte)).count();
        assert!((1..=n_lines).contains(&(error.line as usize)), "{error}");
    }
});
