//! `prg-prove`: reports loops that can repeat without progress, each with a certificate.

use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    prg_producer::cli::main()
}
