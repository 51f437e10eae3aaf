//! Any bytes either are refused, or are the one encoding of their certificate.

#![no_main]

use prg_schema::cbor;
use prg_schema::certificate::Certificate;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(body) = prg_verifier::open(bytes) {
        assert_eq!(
            cbor::encode(&Certificate::new(body).unwrap()).unwrap(),
            bytes
        );
    }
});
