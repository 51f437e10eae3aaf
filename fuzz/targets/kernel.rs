//! Mutates certificates as trees and recomputes their digests, so that they reach the replay.
//! A cycle that is accepted must really go round again.

#![no_main]

use ciborium::Value;
use fastrand::Rng;
use prg_schema::cbor;
use prg_schema::certificate::{Body, Certificate};
use prg_schema::digest::Digest;
use prg_verifier::{Error, Rejection, Verified};

fn verify(mut body: Body) -> Result<Verified, Rejection> {
    body.facts_digest = Digest::of_value(&body.facts).unwrap();
    prg_verifier::verify(&cbor::encode(&Certificate::new(body).unwrap()).unwrap())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(Certificate { mut body, .. }) = cbor::decode(bytes) else {
        return;
    };
    // These only run into the limit on steps, and slowly.
    if body.witness.arrival.max(body.witness.n_rounds) > 256 {
        return;
    }
    let Ok(verified) = verify(body.clone()) else {
        return;
    };
    std::hint::black_box((verified.claim(), verified.state(), body.to_string()));

    // The steps still claim one turn. A later turn knows more, and may show the facts to be ill typed.
    body.witness.n_rounds *= 3;
    match verify(body).map_err(|rejection| rejection.error) {
        Ok(_)
        | Err(
            Error::WrongClaim(_)
            | Error::LimitExceeded(_)
            | Error::TypeMismatch(_)
            | Error::Undefined(_),
        ) => {}
        Err(error) => panic!("an accepted cycle does not repeat: {error}"),
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let Ok(mut tree) = cbor::decode::<Value>(&data[..size]) else {
        return size;
    };
    let mut random = Rng::with_seed(seed.into());
    for _ in 0..20 {
        let donor = pick(&mut tree, &mut random).clone();
        let mut mutant = tree.clone();
        mutate(pick(&mut mutant, &mut random), donor, &mut random);
        let bytes = cbor::encode(&mutant).unwrap();
        if bytes.len() <= max_size && cbor::decode::<Certificate>(&bytes[..]).is_ok() {
            data[..bytes.len()].copy_from_slice(&bytes);
            return bytes.len();
        }
    }
    size
});

fn children(node: &mut Value) -> Vec<&mut Value> {
    match node {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Map(entries) => entries.iter_mut().map(|(_, item)| item).collect(),
        _ => vec![],
    }
}

/// Some node below the body, at any depth.
fn pick<'a>(mut node: &'a mut Value, random: &mut Rng) -> &'a mut Value {
    for depth in 0.. {
        let n_children = children(node).len();
        if n_children == 0 || depth > 2 && random.u8(..5) == 0 {
            break;
        }
        let index = if depth == 0 {
            0
        } else {
            random.usize(..n_children)
        };
        node = children(node).swap_remove(index);
    }
    node
}

fn mutate(node: &mut Value, donor: Value, random: &mut Rng) {
    match (node, random.u8(..4)) {
        (Value::Integer(number), 0) => *number = (1_u64 << random.u8(..64)).into(),
        (Value::Integer(number), _) => *number = random.i8(-1..14).into(),
        (Value::Bool(flag), _) => *flag = !*flag,
        (Value::Array(items), 0) if !items.is_empty() => {
            _ = items.remove(random.usize(..items.len()))
        }
        (Value::Array(items), 1) => random.shuffle(items),
        (Value::Array(items), _) => items.insert(random.usize(..=items.len()), donor),
        (node, _) => *node = donor,
    }
}
