//! No generated loop that is called `progress` hangs when it is run.

use quickcheck::{Arbitrary, Gen};

use super::generated::Loop;
use super::verdicts;

/// The ends and the middle of both 8-bit ranges, where wrapping shows.
const STARTS: [i32; 10] = [0, 1, 2, 3, 100, 126, 127, 128, 254, 255];

#[test]
fn a_proved_loop_ends_from_every_start() {
    let n_loops = std::env::var("PRG_GENERATED_LOOPS").map_or(600, |it| it.parse().unwrap());
    let mut random = Gen::from_size_and_seed(16, 7);
    let starts = STARTS
        .iter()
        .flat_map(|&a| STARTS.iter().flat_map(move |&b| STARTS.map(|c| [a, b, c])));
    let mut n_proved = 0;
    for _ in 0..n_loops {
        let generated = Loop::arbitrary(&mut random);
        let text = generated.text();
        if let Some((_, Ok(proof))) = verdicts(&text).into_iter().find(|it| it.0 == 2) {
            n_proved += 1;
            let start = starts.clone().find(|&it| generated.hangs(it));
            assert_eq!(start, None, "proved by {}:\n{text}", proof.measure);
        }
    }
    assert!(n_proved >= n_loops / 8, "only {n_proved} were proved");
}
