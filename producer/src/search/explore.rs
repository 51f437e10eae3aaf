//! Chooses which path to walk next: the one that turns off where the search has turned off least,
//! and nearest to what made the last path fail.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::machine::{CONSTANT, DefId, Event, Fork, Machine, Site, Stop, Time};

/// What each earlier turn at the same site adds to the cost of another.
const REPEAT_COST: u32 = 3;
/// What a fork costs if it is not just before something that the failure came from.
const BLAMELESS_COST: u32 = 4;
/// How many forks before each blamed value are suspects.
const N_SUSPECTS: usize = 2;
const MAX_BLAMED: usize = 48;

#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub n_steps: usize,
    pub n_steps_per_path: usize,
}

pub enum Exploration<T> {
    Found(T),
    /// Every path that the solver could find was walked.
    Exhausted,
    OutOfSteps,
}

/// A walked path, from which others turn off.
struct Trail {
    forks: Vec<Fork>,
    model: Vec<i128>,
    /// How many turns off earlier trails led to this one.
    n_turns: u32,
}

#[derive(Default)]
struct Frontier {
    trails: Vec<Trail>,
    /// The cost, then the trail, the fork and the cost without repeats. Ties go to the latest.
    turns: BinaryHeap<(Reverse<u32>, usize, usize, u32)>,
    n_turns: FxHashMap<(Site, bool), u32>,
}

/// Walks paths until `walk` accepts one, which the machine then still holds.
pub fn explore<'p, T>(
    machine: &mut Machine<'p>,
    budget: Budget,
    mut walk: impl FnMut(&mut Machine<'p>) -> Result<T, Stop>,
) -> Exploration<T> {
    machine.search_limit = machine.n_steps() + budget.n_steps;
    let mut frontier = Frontier::default();
    let (mut plan, mut model, mut n_turns) = (Vec::new(), Vec::new(), 0);
    while machine.n_steps() < machine.search_limit {
        match machine
            .restart(plan, &model, budget.n_steps_per_path)
            .and_then(|()| walk(machine))
        {
            Ok(found) => return Exploration::Found(found),
            Err(stop) if !machine.is_following_plan() => frontier.extend(machine, stop, n_turns),
            Err(_) => {}
        }
        let Some((trail, index)) = frontier.next() else {
            return Exploration::Exhausted;
        };
        plan = trail.forks[..index].iter().map(|fork| fork.taken).collect();
        n_turns = trail.n_turns + 1;
        plan.push(!trail.forks[index].taken);
        model = trail.model[..trail.forks[index].n_variables].to_vec();
    }
    Exploration::OutOfSteps
}

impl Frontier {
    fn extend(&mut self, machine: &Machine<'_>, stop: Stop, n_turns: u32) {
        let forks = machine.path.forks.clone();
        let mut is_suspect = vec![false; forks.len()];
        for time in blamed_times(machine, stop) {
            let end = forks.partition_point(|fork| fork.time <= time);
            is_suspect[end.saturating_sub(N_SUSPECTS)..end].fill(true);
        }
        let mut n_visits: FxHashMap<Site, u32> = FxHashMap::default();
        for (index, fork) in forks.iter().enumerate() {
            let n_earlier_visits = *n_visits
                .entry(fork.site)
                .and_modify(|n| *n += 1)
                .or_default();
            let Some(penalty) = fork.other_penalty else {
                continue;
            };
            let n_later_rounds = fork.n_arrivals.saturating_sub(1) as u32;
            let cost = n_turns / 2
                + penalty
                + n_later_rounds
                + n_earlier_visits
                + if is_suspect[index] { 0 } else { BLAMELESS_COST };
            self.turns
                .push((Reverse(cost), self.trails.len(), index, cost));
        }
        self.trails.push(Trail {
            forks,
            model: machine.solver.model().to_vec(),
            n_turns,
        });
    }

    fn next(&mut self) -> Option<(&Trail, usize)> {
        loop {
            let (Reverse(cost), trail, index, base) = self.turns.pop()?;
            let fork = self.trails[trail].forks[index];
            let n_turns = self.n_turns.entry((fork.site, fork.taken)).or_default();
            // A logarithm lets a needed turn be taken again, and keeps requeueing rare.
            let current = base + REPEAT_COST * (*n_turns + 1).ilog2();
            if current > cost {
                self.turns.push((Reverse(current), trail, index, base));
                continue;
            }
            *n_turns += 1;
            return Some((&self.trails[trail], index));
        }
    }
}

/// When the values to blame, and those they came from, were made.
fn blamed_times(machine: &Machine<'_>, Stop(culprits): Stop) -> Vec<Time> {
    let mut seen: FxHashSet<DefId> = [CONSTANT].into_iter().collect();
    let tests = deciding_tests(machine, culprits[0]);
    let mut queue: Vec<DefId> = culprits
        .into_iter()
        .chain(tests)
        .filter(|&def| seen.insert(def))
        .collect();
    let mut n_done = 0;
    while let Some(&def) = queue.get(n_done).filter(|_| n_done < MAX_BLAMED) {
        queue.extend(
            machine
                .def(def)
                .sources
                .into_iter()
                .filter(|&source| seen.insert(source)),
        );
        n_done += 1;
    }
    let end = (culprits == [CONSTANT; 2]).then(|| machine.now());
    queue
        .into_iter()
        .map(|def| machine.def(def).time)
        .chain(end)
        .chain(machine.call_times())
        .collect()
}

/// What the last branch of the head's frame before the culprit tested. It may be a callee's result,
/// in which case the fork that matters is far back.
fn deciding_tests(machine: &Machine<'_>, culprit: DefId) -> [DefId; 2] {
    let limit = if culprit == CONSTANT {
        machine.now()
    } else {
        culprit
    };
    let head_frame = machine.path.arrivals.last().map(|arrival| arrival.frame);
    let mut tests = machine
        .path
        .events
        .iter()
        .rev()
        .filter_map(|event| match *event {
            Event::Branched { frame, tested, .. } if Some(frame) == head_frame => Some(tested),
            _ => None,
        });
    tests
        .find(|tested| tested[0].max(tested[1]) < limit)
        .unwrap_or([CONSTANT; 2])
}
