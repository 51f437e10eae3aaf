//! Any bytes either are refused as OwnIR, or lower to facts whose certificates verify.

#![no_main]

use prg_frontend::ownir::OwnIrProgram;
use prg_producer::search::find_stall;
use prg_schema::cbor;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(program) = OwnIrProgram::parse(bytes) else {
        return;
    };
    for head in &program.loops {
        if let Ok(certificate) = find_stall(&program, head, &[]) {
            prg_verifier::verify(&cbor::encode(&certificate).unwrap())
                .unwrap()
                .claim();
        }
    }
});
